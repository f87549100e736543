cmake_minimum_required(VERSION 3.20)
project(shaders NONE)

find_program(GLSLC tepui-glslc REQUIRED)

foreach(shader scale.comp count.comp white.frag)
  set(module ${CMAKE_CURRENT_BINARY_DIR}/${shader}.spv)
  add_custom_command(
    OUTPUT ${module}
    COMMAND ${GLSLC} --target-env=vulkan1.2 -O -DFACTOR=2.0 -I ${CMAKE_CURRENT_SOURCE_DIR}/include
            -MD -MF ${module}.d ${CMAKE_CURRENT_SOURCE_DIR}/${shader} -o ${module}
    DEPENDS ${shader}
    DEPFILE ${module}.d
    VERBATIM)
  list(APPEND modules ${module})
endforeach()

add_custom_target(shaders ALL DEPENDS ${modules})
