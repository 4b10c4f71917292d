# Installs the program into a wheel. pyproject.toml adds the Python module in python/gcnregs. The
# program goes into the wheel's folder of scripts, so that a shell can run it without starting
# Python.
set(program $<TARGET_FILE:gcnregs>)
if(GCNREGS_WHEEL_PROGRAM)
  cmake_path(ABSOLUTE_PATH GCNREGS_WHEEL_PROGRAM OUTPUT_VARIABLE program)
endif()
install(PROGRAMS ${program} DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME gcnregs)
install(CODE "execute_process(COMMAND \"${CMAKE_STRIP}\" \"${SKBUILD_SCRIPTS_DIR}/gcnregs\"
                              COMMAND_ERROR_IS_FATAL ANY)")
