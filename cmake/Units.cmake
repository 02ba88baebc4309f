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
