// Links GLSL programs with Mesa's driver for Ivy Bridge, which lists their code if INTEL_DEBUG asks it to.
//
//     crocus-listing EMPTY-FILE A.vert A.frag B.vert B.frag ...
//
// It needs no GPU. Built with -rdynamic, it takes the place of libdrm's search for devices and of ioctl, within this
// process alone: the one device is the empty file, and the few requests that the driver makes are answered here.
#define _GNU_SOURCE
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <errno.h>
#include <i915_drm.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xf86drm.h>

enum { intel = 0x8086, ivy_bridge_gt2 = 0x0162 };

static char *nodes[DRM_NODE_MAX];
static drmPciBusInfo bus;
static drmPciDeviceInfo chip = {.vendor_id = intel, .device_id = ivy_bridge_gt2};
static drmDevice device = {
    .nodes = nodes,
    .available_nodes = 1 << DRM_NODE_PRIMARY | 1 << DRM_NODE_RENDER,
    .bustype = DRM_BUS_PCI,
    .businfo.pci = &bus,
    .deviceinfo.pci = &chip,
};

int drmGetDevice2(int fd, uint32_t flags, drmDevicePtr *found) {
  *found = &device;
  return 0;
}

int drmGetDevices2(uint32_t flags, drmDevicePtr found[], int most) {
  if (found) found[0] = &device;
  return 1;
}

void drmFreeDevice(drmDevicePtr *found) {}
void drmFreeDevices(drmDevicePtr found[], int count) {}

static void name_driver(struct drm_version *version) {
  if (version->name) strcpy(version->name, "i915");
  if (version->date) strcpy(version->date, "1");
  if (version->desc) strcpy(version->desc, "1");
  version->name_len = 4;
  version->date_len = version->desc_len = 1;
  version->version_major = 1;
  version->version_minor = 6;
}

static int parameter(int name) {
  return name == I915_PARAM_CHIPSET_ID ? ivy_bridge_gt2 : name == I915_PARAM_CMD_PARSER_VERSION ? 9 : 1;
}

int ioctl(int fd, unsigned long request, ...) {
  static int handles;
  va_list arguments;
  va_start(arguments, request);
  void *data = va_arg(arguments, void *);
  va_end(arguments);
  switch ((unsigned)request) {
    case DRM_IOCTL_VERSION:
      name_driver(data);
      break;
    case DRM_IOCTL_I915_GETPARAM: {
      drm_i915_getparam_t *asked = data;
      *asked->value = parameter(asked->param);
      break;
    }
    case DRM_IOCTL_I915_GEM_CREATE:
      ((struct drm_i915_gem_create *)data)->handle = ++handles;
      break;
    case DRM_IOCTL_I915_GEM_MMAP: {
      struct drm_i915_gem_mmap *map = data;
      map->addr_ptr = (size_t)valloc(map->size);
      break;
    }
    case DRM_IOCTL_I915_GEM_CONTEXT_CREATE:
    case DRM_IOCTL_I915_GEM_CONTEXT_CREATE_EXT:
      ((struct drm_i915_gem_context_create *)data)->ctx_id = 1;
      break;
    case DRM_IOCTL_I915_GEM_GET_APERTURE: {
      struct drm_i915_gem_get_aperture *aperture = data;
      aperture->aper_size = aperture->aper_available_size = 1u << 31;
      break;
    }
    case DRM_IOCTL_I915_QUERY:
      errno = EINVAL;
      return -1;
  }
  return 0;
}

static void attach(GLuint program, GLenum stage, const char *path) {
  char *text = NULL;
  size_t size = 0;
  FILE *file = fopen(path, "r");
  if (!file || getdelim(&text, &size, 0, file) < 0) {
    perror(path);
    exit(1);
  }
  fclose(file);
  GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, (const char **)&text, NULL);
  glCompileShader(shader);
  glAttachShader(program, shader);
  free(text);
}

int main(int count, char **arguments) {
  for (int node = 0; node < DRM_NODE_MAX; node++) nodes[node] = arguments[1];
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
  if (!eglInitialize(display, NULL, NULL)) {
    fputs("Mesa's crocus driver did not start\n", stderr);
    return 1;
  }
  eglBindAPI(EGL_OPENGL_API);
  eglMakeCurrent(display, NULL, NULL, eglCreateContext(display, NULL, NULL, NULL));
  for (int i = 2; i + 1 < count; i += 2) {
    fprintf(stderr, "PROGRAM %s\n", arguments[i]);
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, arguments[i]);
    attach(program, GL_FRAGMENT_SHADER, arguments[i + 1]);
    glLinkProgram(program);
  }
  // The driver would wait for a GPU as it shuts down.
  _Exit(0);
}
