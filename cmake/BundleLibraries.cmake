# Run at a wheel's install step. It copies the shared libraries that ${library} needs, except the C and C++
# runtimes, to lib64/${subfolder}, so that the wheel also works where they are not installed.

# CMake's own GET_RUNTIME_DEPENDENCIES ignores a run path that has an empty entry, as conda's compilers make.
execute_process(COMMAND ${CMAKE_COMMAND} -E env --unset=LD_LIBRARY_PATH ldd ${library}
                OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\t\n]+ => [^\n]+" needed "${listing}")
list(FILTER needed EXCLUDE REGEX "^(/|ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so)")

# auditwheel looks at each library alone, and would add a second copy of any that it cannot find from there.
find_program(patchelf patchelf)
foreach(line IN LISTS needed)
  if(NOT line MATCHES "^(.+) => (.+) \\(0x")
    message(FATAL_ERROR "${library} needs a library that cannot be found: ${line}")
  endif()
  set(name ${CMAKE_MATCH_1})
  set(folder ${CMAKE_INSTALL_PREFIX}/lib64/${subfolder})
  get_filename_component(real ${CMAKE_MATCH_2} REALPATH)
  file(INSTALL ${real} DESTINATION ${folder} RENAME ${name} TYPE PROGRAM)
  if(patchelf AND subfolder)
    execute_process(COMMAND ${patchelf} --set-rpath $ORIGIN ${folder}/${name} COMMAND_ERROR_IS_FATAL ANY)
  endif()
endforeach()
