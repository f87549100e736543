/*
 * Preloaded into piglit's shader_runner, which has no command that makes a buffer or multisample texture. Three targets
 * that `texture storage` does know are made to stand for them:
 *
 *   1D: a buffer      Rect: 2D, of four samples      2DArray: a 2D array, of four samples
 *
 * Everything else, from compiling the shaders to judging the probes, is left to the runner.
 */
#define _GNU_SOURCE
#include <GL/glcorearb.h>
#include <dlfcn.h>
#include <string.h>

enum { SAMPLES = 4, WIDEST_TEXEL = 16 };

static void *driver_function(const char *name) {
  void *(*look_up)(const char *) = dlsym(RTLD_NEXT, "glXGetProcAddressARB");
  return look_up(name);
}

#define DRIVER(type, name) ((type)driver_function(#name))

static GLenum real_target(GLenum target) {
  switch (target) {
  case GL_TEXTURE_1D: return GL_TEXTURE_BUFFER;
  case GL_TEXTURE_RECTANGLE: return GL_TEXTURE_2D_MULTISAMPLE;
  case GL_TEXTURE_2D_ARRAY: return GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
  default: return target;
  }
}

static void bind_texture(GLenum target, GLuint texture) {
  DRIVER(PFNGLBINDTEXTUREPROC, glBindTexture)(real_target(target), texture);
}

/* The buffer holds zeros, as our runner's does. */
static void storage_1d(GLenum target, GLsizei levels, GLenum format, GLsizei width) {
  GLint bits = 0;
  GLuint buffer;
  DRIVER(PFNGLGETINTERNALFORMATIVPROC, glGetInternalformativ)(GL_TEXTURE_BUFFER, format, GL_IMAGE_TEXEL_SIZE, 1, &bits);
  char zeros[width * WIDEST_TEXEL];
  memset(zeros, 0, sizeof zeros);
  DRIVER(PFNGLCREATEBUFFERSPROC, glCreateBuffers)(1, &buffer);
  DRIVER(PFNGLNAMEDBUFFERDATAPROC, glNamedBufferData)(buffer, width * bits / 8, zeros, GL_DYNAMIC_COPY);
  DRIVER(PFNGLTEXBUFFERPROC, glTexBuffer)(real_target(target), format, buffer);
}

static void storage_2d(GLenum target, GLsizei levels, GLenum format, GLsizei width, GLsizei height) {
  if (real_target(target) == target) DRIVER(PFNGLTEXSTORAGE2DPROC, glTexStorage2D)(target, levels, format, width, height);
  else
    DRIVER(PFNGLTEXSTORAGE2DMULTISAMPLEPROC, glTexStorage2DMultisample)
    (real_target(target), SAMPLES, format, width, height, GL_TRUE);
}

static void storage_3d(GLenum target, GLsizei levels, GLenum format, GLsizei width, GLsizei height, GLsizei depth) {
  if (real_target(target) == target)
    DRIVER(PFNGLTEXSTORAGE3DPROC, glTexStorage3D)(target, levels, format, width, height, depth);
  else
    DRIVER(PFNGLTEXSTORAGE3DMULTISAMPLEPROC, glTexStorage3DMultisample)
    (real_target(target), SAMPLES, format, width, height, depth, GL_TRUE);
}

/* The runner binds only the first layer. */
static void bind_image(GLuint unit, GLuint texture, GLint level, GLboolean layered, GLint layer, GLenum access,
                       GLenum format) {
  DRIVER(PFNGLBINDIMAGETEXTUREPROC, glBindImageTexture)(unit, texture, level, GL_TRUE, layer, access, format);
}

/* On Linux piglit finds every function of OpenGL through this, even under EGL. */
void *glXGetProcAddressARB(const char *name) {
  if (strcmp(name, "glBindTexture") == 0) return bind_texture;
  if (strcmp(name, "glBindImageTexture") == 0) return bind_image;
  if (strcmp(name, "glTexStorage1D") == 0) return storage_1d;
  if (strcmp(name, "glTexStorage2D") == 0) return storage_2d;
  if (strcmp(name, "glTexStorage3D") == 0) return storage_3d;
  return driver_function(name);
}
