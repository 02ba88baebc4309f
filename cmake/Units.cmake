# foothill_unit(TARGET NAME SOURCES...) adds sources that are compiled, and linted, as one file. Most
# of a small file's time goes into the same headers, so this about halves a cold build.
# -DFOOTHILL_UNITS=OFF compiles each alone.
option(FOOTHILL_UNITS "Compile each folder's sources as one file" ON)

function(foothill_unit target name)
  target_sources(${target} PRIVATE ${ARGN})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${FOOTHILL_UNITS} UNITY_BUILD_MODE GROUP)
  # Clang's analyser looks into included sources only if the file's name has this word.
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP UnifiedSource_${name})
endfunction()

# foothill_folder(TARGET FOLDERS... [EXCEPT SOURCES...]) makes one unit of the folders' sources.
function(foothill_folder target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" EXCEPT)
  list(TRANSFORM arg_UNPARSED_ARGUMENTS APPEND /*.cc OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${patterns})
  list(REMOVE_ITEM sources ${arg_EXCEPT})
  list(GET arg_UNPARSED_ARGUMENTS 0 name)
  string(MAKE_C_IDENTIFIER ${name} name)
  foothill_unit(${target} ${name} ${sources})
endfunction()
