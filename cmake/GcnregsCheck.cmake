# gcnregs_check(NAME [SOURCES file...] [TARGETS target...] [DEVICES name...] [INCLUDE_DIRS dir...]
#               [DEFINES symbol=value...] [OPTIONS flag...] [WERROR])
#
# Adds the target NAME to the default build. It checks each source, and the file that each target
# builds, whenever that or something it reads has changed.
function(gcnregs_check name)
  cmake_parse_arguments(PARSE_ARGV 1 arg WERROR "" "SOURCES;TARGETS;DEVICES;INCLUDE_DIRS;DEFINES;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "gcnregs_check(${name}): unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT arg_SOURCES AND NOT arg_TARGETS)
    message(FATAL_ERROR "gcnregs_check(${name}) needs SOURCES or TARGETS")
  endif()

  # One file alone says nothing about whether a budget is of use.
  set(flags --quiet --disable unused-budget)
  foreach(device IN LISTS arg_DEVICES)
    list(APPEND flags --device ${device})
  endforeach()
  foreach(folder IN LISTS arg_INCLUDE_DIRS)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND flags -I ${folder})
  endforeach()
  foreach(definition IN LISTS arg_DEFINES)
    list(APPEND flags -D ${definition})
  endforeach()
  if(arg_WERROR)
    list(APPEND flags --werror)
  endif()
  list(APPEND flags ${arg_OPTIONS})

  set(stamps)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE OUTPUT_VARIABLE path)
    _gcnregs_add_step(${source} ${path} ${path})
  endforeach()
  # A binary lies in the build folder, which need not be below the project's config.
  set(folder ${CMAKE_CURRENT_SOURCE_DIR})
  while(NOT EXISTS ${folder}/.gcnregs.yaml AND NOT folder STREQUAL "/")
    cmake_path(GET folder PARENT_PATH folder)
  endwhile()
  if(EXISTS ${folder}/.gcnregs.yaml AND NOT flags MATCHES "--config|--isolated")
    list(APPEND flags --config ${folder}/.gcnregs.yaml)
  endif()
  foreach(target IN LISTS arg_TARGETS)
    get_target_property(type ${target} TYPE)
    set(files $<TARGET_FILE:${target}>)
    if(type STREQUAL OBJECT_LIBRARY)
      set(files $<TARGET_OBJECTS:${target}>)
    endif()
    _gcnregs_add_step(${target} ${files} "${target};${files}")
  endforeach()
  add_custom_target(${name} ALL DEPENDS ${stamps})
endfunction()

function(_gcnregs_add_step label files dependencies)
  string(MD5 hash ${label})
  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${name}.gcnregs/${hash})
  add_custom_command(
    OUTPUT ${stamp}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_CURRENT_BINARY_DIR}/${name}.gcnregs
    COMMAND gcnregs::cli check ${flags} --depfile ${stamp}.d ${files}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS gcnregs::cli ${dependencies}
    DEPFILE ${stamp}.d
    COMMENT "Checking the registers of ${label}"
    COMMAND_EXPAND_LISTS VERBATIM)
  set(stamps ${stamps} ${stamp} PARENT_SCOPE)
endfunction()
