project('shaders', 'c', meson_version: '>= 0.56')

to_header = generator(
  find_program('tepui-glslang'),
  output: '@BASENAME@.h',
  depfile: '@BASENAME@.h.d',
  arguments: [
    '--quiet', '--target-env', 'vulkan1.2', '-DFACTOR=2.0', '-I' + meson.current_source_dir() / 'include',
    '--vn', '@BASENAME@', '--depfile', '@DEPFILE@', '@INPUT@', '-o', '@OUTPUT@',
  ],
)

executable('dump', 'dump.c', to_header.process('scale.comp', 'count.comp', 'white.frag'))
