# Run at a wheel's install step. It copies the shared libraries that ${library} needs, but for the C and C++
# runtimes, to lib64/${subfolder}, so that the wheel also works where they are not installed.
file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${library} RESOLVED_DEPENDENCIES_VAR needed
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
# auditwheel looks at each library alone, and would add a second copy of any that it cannot find from there.
find_program(patchelf patchelf)
foreach(path IN LISTS needed)
  get_filename_component(name ${path} NAME)
  get_filename_component(real ${path} REALPATH)
  file(INSTALL ${real} DESTINATION ${CMAKE_INSTALL_PREFIX}/lib64/${subfolder} RENAME ${name} TYPE PROGRAM)
  if(patchelf AND subfolder)
    execute_process(COMMAND ${patchelf} --set-rpath $ORIGIN ${CMAKE_INSTALL_PREFIX}/lib64/${subfolder}/${name}
                    COMMAND_ERROR_IS_FATAL ANY)
  endif()
endforeach()
