# gcnregs_check(NAME [SOURCES file...] [TARGETS target...] [DEVICES name...] [INCLUDE_DIRS dir...]
#               [DEFINES symbol=value...] [OPTIONS flag...] [WERROR])
#
# Adds the target NAME to the default build. NAME runs `gcnregs check` on each of the SOURCES, and
# on the file that each of the TARGETS builds. A file is checked again whenever it has changed, or
# anything that its check reads has changed. docs/builds.md describes the arguments.

# A CMake function keeps the policies under which it was defined, so we set our own here. We need
# CMP0116, which is off in a project that asks for CMake 3.16. Without that policy, Ninja does not
# recognise the target in a depfile, and runs every check again in every build.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.25)

function(gcnregs_check name)
  cmake_parse_arguments(PARSE_ARGV 1 arg WERROR "" "SOURCES;TARGETS;DEVICES;INCLUDE_DIRS;DEFINES;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "gcnregs_check(${name}): unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT arg_SOURCES AND NOT arg_TARGETS)
    message(FATAL_ERROR "gcnregs_check(${name}) needs SOURCES or TARGETS")
  endif()
  foreach(list SOURCES DEVICES INCLUDE_DIRS DEFINES OPTIONS)
    _gcnregs_join_expressions(arg_${list})
  endforeach()

  set(flags --quiet)
  foreach(device IN LISTS arg_DEVICES)
    _gcnregs_add_flag(--device "${device}")
  endforeach()
  foreach(folder IN LISTS arg_INCLUDE_DIRS)
    _gcnregs_absolute(folder "${folder}" "${CMAKE_CURRENT_SOURCE_DIR}")
    _gcnregs_add_flag(-I "${folder}")
  endforeach()
  foreach(definition IN LISTS arg_DEFINES)
    _gcnregs_add_flag(-D "${definition}")
  endforeach()
  if(arg_WERROR)
    list(APPEND flags --werror)
  endif()
  _gcnregs_add_options("${arg_OPTIONS}")

  set(stamp_folder ${CMAKE_CURRENT_BINARY_DIR}/${name}.gcnregs)
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(is_multi_config AND CMAKE_VERSION VERSION_GREATER_EQUAL 3.21)
    string(APPEND stamp_folder /$<CONFIG>)
  endif()
  set(stamps)
  foreach(source IN LISTS arg_SOURCES)
    _gcnregs_absolute(path "${source}" "${CMAKE_CURRENT_SOURCE_DIR}")
    _gcnregs_add_step("${source}" "${path}" "${path}")
  endforeach()
  # gcnregs looks for a config in the folders above a checked file. A target's binary lies in the
  # build folder, which may be outside the project, so we find the config here and pass it on.
  set(folder ${CMAKE_CURRENT_SOURCE_DIR})
  while(NOT EXISTS ${folder}/.gcnregs.yaml AND NOT folder STREQUAL "/")
    cmake_path(GET folder PARENT_PATH folder)
  endwhile()
  if(EXISTS ${folder}/.gcnregs.yaml AND NOT flags MATCHES "--config|--isolated")
    list(APPEND flags --config ${folder}/.gcnregs.yaml)
  endif()
  foreach(target IN LISTS arg_TARGETS)
    set(files $<TARGET_FILE:${target}>)
    if(target MATCHES "\\$<")
      message(FATAL_ERROR "gcnregs_check(${name}): TARGETS takes names; put a generator "
                          "expression such as $<TARGET_FILE:...> among the SOURCES")
    endif()
    get_target_property(type ${target} TYPE)
    if(type STREQUAL OBJECT_LIBRARY)
      set(files $<TARGET_OBJECTS:${target}>)
    endif()
    _gcnregs_add_step(${target} ${files} "${target};${files}")
  endforeach()

  # A budget is unused only if it matches no kernel in any file, so a last step merges the records
  # of all steps. That step reads the names of the others from a file, because thousands of names
  # would not fit on a command line.
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/GcnregsBudgets.cmake)
  list(TRANSFORM stamps REPLACE "^.*/" "" OUTPUT_VARIABLE steps)
  file(GENERATE OUTPUT ${stamp_folder}/steps CONTENT "${steps}")
  add_custom_command(
    OUTPUT ${stamp_folder}/budgets
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${stamp_folder} -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp_folder}/budgets
    DEPENDS ${stamps} ${stamp_folder}/steps ${script}
    COMMENT "Looking for unused budgets in ${name}"
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS ${stamp_folder}/budgets)
endfunction()

# Adds the command that checks one source or one target, and appends its stamp file to the caller's
# list `stamps`.
function(_gcnregs_add_step label files dependencies)
  string(MD5 hash "${label}")
  set(stamp ${stamp_folder}/${hash})
  set(program gcnregs::cli)
  set(prepare ${CMAKE_COMMAND} -E make_directory ${stamp_folder})
  # A generator expression may name no file in the current configuration. In that case the step does
  # not run gcnregs, but Ninja still needs a depfile with at least one dependency in it.
  if(label MATCHES "\\$<")
    cmake_path(RELATIVE_PATH stamp BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} OUTPUT_VARIABLE rule)
    file(GENERATE OUTPUT ${stamp}.none CONTENT "${rule}: ${rule}.none\n")
    set(prepare ${CMAKE_COMMAND} -E copy ${stamp}.none ${stamp}.d)
    set(nothing "${CMAKE_COMMAND}$<SEMICOLON>-E$<SEMICOLON>true")
    set(program "$<IF:$<BOOL:$<JOIN:${files},>>,$<TARGET_FILE:gcnregs::cli>,${nothing}>")
  endif()
  add_custom_command(
    OUTPUT ${stamp}
    COMMAND ${prepare}
    COMMAND ${CMAKE_COMMAND} -E rm -f ${stamp}.json
    COMMAND ${program} check ${flags} --budget-uses ${stamp}.json
            --depfile ${stamp}.d --depfile-format ninja ${files}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS gcnregs::cli ${dependencies}
    DEPFILE ${stamp}.d
    COMMENT "Checking the registers of ${label}"
    COMMAND_EXPAND_LISTS VERBATIM)
  set(stamps ${stamps} ${stamp} PARENT_SCOPE)
endfunction()

# CMake splits a generator expression into several list items if it contains a semicolon. This
# function joins the pieces again, in the variable that `list` names.
function(_gcnregs_join_expressions list)
  set(items)
  set(item "")
  foreach(piece IN LISTS ${list})
    string(REPLACE ";" "$<SEMICOLON>" piece "${piece}")
    string(APPEND item "${piece}")
    string(REGEX MATCHALL "\\$<" opened "${item}")
    string(REGEX MATCHALL ">" closed "${item}")
    list(LENGTH opened opened)
    list(LENGTH closed closed)
    if(opened GREATER closed)
      string(APPEND item "$<SEMICOLON>")
    else()
      list(APPEND items "${item}")
      set(item "")
    endif()
  endforeach()
  list(APPEND items ${item})
  set(${list} "${items}" PARENT_SCOPE)
endfunction()

# Sets `result` to a generator expression that puts `prefix` before each item of `expression`. If
# `expression` gives no items, the result gives none either.
function(_gcnregs_prefixed result prefix expression)
  string(REPLACE "," "$<COMMA>" prefix "${prefix}")
  set(joined "$<JOIN:${expression},$<SEMICOLON>${prefix}>")
  set(${result} "$<$<NOT:$<STREQUAL:${joined},>>:${prefix}${joined}>" PARENT_SCOPE)
endfunction()

# Sets `result` to `path`, made absolute against the folder `base`. If `path` is a generator
# expression, we cannot know yet which of its paths are relative. The result is then a generator
# expression too, which makes them absolute when it is evaluated.
function(_gcnregs_absolute result path base)
  if(path MATCHES "\\$<")
    _gcnregs_prefixed(relative "${base}/" "$<FILTER:${path},EXCLUDE,^(/|$)>")
    set(path "$<JOIN:$<FILTER:${path},INCLUDE,^/>$<SEMICOLON>${relative},$<SEMICOLON>>")
  else()
    cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${base}" NORMALIZE)
  endif()
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

function(_gcnregs_add_flag flag value)
  if(value MATCHES "\\$<")
    _gcnregs_prefixed(value "${flag}$<SEMICOLON>" "${value}")
    list(APPEND flags "${value}")
  else()
    list(APPEND flags ${flag} "${value}")
  endif()
  set(flags "${flags}" PARENT_SCOPE)
endfunction()

# Appends the OPTIONS to the caller's list `flags`, and makes the paths among them absolute. A
# relative path is looked up in the source folder first and then in the build folder, as
# add_executable does with its sources.
function(_gcnregs_add_options options)
  set(flag "")
  foreach(option IN LISTS options)
    if(NOT flag AND option MATCHES "^(-I|--config|--baseline|--cpp)$")
      set(flag ${option})
      continue()
    elseif(NOT flag AND option MATCHES "^(-I|--config=|--baseline=|--cpp=)(.+)$")
      string(REPLACE "=" "" flag ${CMAKE_MATCH_1})
      set(option "${CMAKE_MATCH_2}")
    endif()
    _gcnregs_absolute(in_source "${option}" "${CMAKE_CURRENT_SOURCE_DIR}")
    _gcnregs_absolute(in_build "${option}" "${CMAKE_CURRENT_BINARY_DIR}")
    if(NOT flag OR (flag STREQUAL "--cpp" AND NOT option MATCHES "/"))
      list(APPEND flags ${flag} "${option}")
    elseif(flag STREQUAL "-I" AND NOT IS_ABSOLUTE "${option}")
      _gcnregs_add_flag(-I "${in_source}")
      _gcnregs_add_flag(-I "${in_build}")
    elseif(EXISTS "${in_build}" AND NOT EXISTS "${in_source}")
      _gcnregs_add_flag(${flag} "${in_build}")
    else()
      _gcnregs_add_flag(${flag} "${in_source}")
    endif()
    set(flag "")
  endforeach()
  set(flags ${flags} ${flag} PARENT_SCOPE)
endfunction()

cmake_policy(POP)
