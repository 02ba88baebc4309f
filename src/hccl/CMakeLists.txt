# torch_npu loads libhccl.so in every process, so Gloo and all that it needs are in a second file,
# which is loaded for the first communicator.
function(foothill_hccl_library target)
  target_include_directories(${target} PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${target} PRIVATE fmt::fmt Threads::Threads)
  # nodelete: their threads may still be running when a program calls dlclose.
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
  if(CMAKE_BUILD_TYPE STREQUAL "Release")
    target_link_options(${target} PRIVATE LINKER:--no-undefined)
  endif()
  set_target_properties(${target} PROPERTIES
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map INSTALL_RPATH $ORIGIN)
endfunction()

add_library(hccl SHARED)
add_library(Foothill::hccl ALIAS hccl)
file(GLOB sources CONFIGURE_DEPENDS *.cc)
foothill_unit(hccl hccl ${sources} ../base/error.cc ../base/half.cc)
foothill_hccl_library(hccl)
target_link_libraries(hccl PUBLIC foothill PRIVATE ${CMAKE_DL_LIBS})
install(TARGETS hccl EXPORT FoothillTargets LIBRARY DESTINATION lib64)

if(NOT FOOTHILL_GLOO)
  return()
endif()
add_library(foothill_gloo MODULE gloo/gloo_mesh.cc)
foothill_hccl_library(foothill_gloo)
target_link_libraries(foothill_gloo PRIVATE gloo)
if(NOT Gloo_FOUND)
  target_include_directories(foothill_gloo SYSTEM PRIVATE
    $<TARGET_PROPERTY:gloo,SOURCE_DIR>/.. $<TARGET_PROPERTY:gloo,BINARY_DIR>/..)
endif()
add_dependencies(hccl foothill_gloo)
install(TARGETS foothill_gloo LIBRARY DESTINATION lib64)
if(SKBUILD)
  # Gloo's libraries get a folder of their own, so that a program under `foothill run` keeps the
  # system's libibverbs. Unlike a RUNPATH, an RPATH also finds those that only Gloo links to.
  set_target_properties(foothill_gloo PROPERTIES INSTALL_RPATH $ORIGIN/gloo)
  target_link_options(foothill_gloo PRIVATE LINKER:--disable-new-dtags)
  install(CODE "set(library \"$<TARGET_FILE:foothill_gloo>\")")
  install(CODE "set(subfolder gloo)")
  install(SCRIPT ${PROJECT_SOURCE_DIR}/cmake/BundleLibraries.cmake)
  install(CODE "unset(subfolder)")
endif()
