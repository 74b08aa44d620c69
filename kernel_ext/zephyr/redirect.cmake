# SPDX-License-Identifier: Apache-2.0

# Checks and applies the rows of redirects.cmake. A redirect of a name that Zephyr has dropped, or
# uses in another file, would compile and do nothing, so the check reads Zephyr's source.
#
# Zephyr's files stay in their own targets under their own names. What a build asks of them, such as
# relocation or flags, therefore still applies.

include_guard(GLOBAL)

# Sets HANDOFF_MISFIT_<part> for each part: to a short reason if it does not fit ZEPHYR_BASE, and
# otherwise to "". It reads no Kconfig value, so it can run before Kconfig.
function(handoff_check_redirects)
  set(checking TRUE)
  set(parts "")
  include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/redirects.cmake)
  list(REMOVE_DUPLICATES parts)
  foreach(part ${parts})
    set(HANDOFF_MISFIT_${part} "${misfit_${part}}" PARENT_SCOPE)
  endforeach()
endfunction()

# Applies the rows of the given parts. Forced headers are compiled with `includes` and `traits`.
function(handoff_apply_redirects includes traits)
  set(checking FALSE)
  set(applied ${ARGN})
  include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/redirects.cmake)
endfunction()

# handoff_redirect(<part> <which file> [WHEN <condition>...] <how>... <what it relies on>...)
#
#   FILE <path>           a file of Zephyr's, or
#   DEFINING <function>   the C file of kernel/ that defines a function, or
#   MATCHING <regex>      the one in which a line matches: releases move code between files
#   INCLUDE <header>      is compiled with this header of kernel_ext/zephyr/ ahead of its first line
#   RENAME <old>=<new>... is compiled with other names for these, which it must use
#   DEFINE <macro>...     is compiled with these macros
#   WRAP <function>...    gets every call of these, from the linker
#   NO_LTO                is compiled without LTO
#   USES <regex>...       must use each of these names
#   NO_OTHER <regex>      must use no name of this form but those of USES, RENAME and KNOWS
#   KNOWS <regex>...      may use these
function(handoff_redirect part)
  cmake_parse_arguments(PARSE_ARGV 1 row "NO_LTO" "FILE;DEFINING;MATCHING;INCLUDE;NO_OTHER"
    "WHEN;RENAME;DEFINE;WRAP;USES;KNOWS")
  if(checking)
    set(parts ${parts} ${part} PARENT_SCOPE)
    if(NOT misfit_${part})
      handoff_check_row(reason)
      set(misfit_${part} "${reason}" PARENT_SCOPE)
    endif()
  elseif(part IN_LIST applied)
    if(NOT DEFINED row_WHEN)
      set(row_WHEN TRUE)
    endif()
    if(${row_WHEN})
      handoff_apply_row()
    endif()
  endif()
endfunction()

# handoff_confine(<part> <regex> <file>...): in kernel/, only these files may use such a name.
function(handoff_confine part pattern)
  if(NOT checking OR misfit_${part})
    return()
  endif()
  file(GLOB_RECURSE files RELATIVE ${ZEPHYR_BASE}/kernel ${ZEPHYR_BASE}/kernel/*.[ch])
  list(REMOVE_ITEM files "" ${ARGN})
  foreach(file ${files})
    handoff_read_code(kernel/${file} code)
    handoff_find_name(${pattern} found)
    if(found)
      set(misfit_${part} "kernel/${file} uses ${found}, which has no redirect there" PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

# handoff_trait(<macro> <file> <regex> [VALUE]): adds the macro to `traits` if the file's code
# matches. With VALUE, it stands for the first group.
function(handoff_trait macro file pattern)
  handoff_read_code(${file} code)
  if(NOT code MATCHES "${pattern}")
    return()
  elseif(ARGN)
    string(APPEND macro =${CMAKE_MATCH_1})
  endif()
  set(traits ${traits} ${macro} PARENT_SCOPE)
endfunction()

# The rest work on their caller's row_* and `code`.

function(handoff_find_file var)
  set(${var} "${row_FILE}" PARENT_SCOPE)
  if(row_FILE)
    return()
  elseif(row_DEFINING)
    set(row_MATCHING "^[a-z][a-z0-9_ ]* \\*?${row_DEFINING}\\([^;]*$")
  endif()
  file(GLOB_RECURSE files RELATIVE ${ZEPHYR_BASE} ${ZEPHYR_BASE}/kernel/*.c)
  foreach(file ${files})
    file(STRINGS ${ZEPHYR_BASE}/${file} found REGEX "${row_MATCHING}")
    if(found)
      set(${var} ${file} PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

function(handoff_check_row var)
  set(${var} "" PARENT_SCOPE)
  handoff_find_file(file)
  if(NOT file)
    set(${var} "no file of kernel/ has ${row_DEFINING}${row_MATCHING}" PARENT_SCOPE)
    return()
  endif()
  handoff_read_code(${file} code)
  list(TRANSFORM row_RENAME REPLACE "=.*" "")
  foreach(name ${row_USES} ${row_RENAME})
    handoff_find_name(${name} found)
    if(NOT found)
      string(REPLACE "|" " or " name ${name})
      set(${var} "${file} does not use ${name}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  if(row_NO_OTHER)
    string(JOIN "|" known ${row_USES} ${row_RENAME} ${row_KNOWS})
    string(REGEX MATCHALL "[A-Za-z0-9_]+" names "${code}")
    list(FILTER names INCLUDE REGEX "^(${row_NO_OTHER})$")
    list(FILTER names EXCLUDE REGEX "^(${known})$")
    if(names)
      list(GET names 0 name)
      set(${var} "${file} uses ${name}, which has no redirect" PARENT_SCOPE)
    endif()
  endif()
endfunction()

function(handoff_apply_row)
  handoff_find_file(file)
  handoff_append(COMPILE_DEFINITIONS ${row_RENAME} ${row_DEFINE})
  foreach(name ${row_WRAP})
    zephyr_link_libraries(-Wl,--wrap=${name})
  endforeach()
  if(row_NO_LTO AND CONFIG_LTO)
    handoff_append(COMPILE_OPTIONS $<TARGET_PROPERTY:compiler,prohibit_lto>)
  endif()
  if(row_INCLUDE)
    handoff_append(COMPILE_OPTIONS "-include${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${row_INCLUDE}")
    handoff_append(COMPILE_DEFINITIONS ${traits})
    handoff_append(INCLUDE_DIRECTORIES ${includes})
  endif()
endfunction()

# Comes last of all: the kernel's target does not exist yet, and the application may set the same
# property.
function(handoff_append property)
  cmake_path(GET file PARENT_PATH folder)
  string(REGEX REPLACE "^kernel/.*" kernel folder ${folder})
  foreach(value ${ARGN})
    cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
      CALL set_property SOURCE [[${ZEPHYR_BASE}/${file}]] DIRECTORY [[${ZEPHYR_BASE}/${folder}]]
      APPEND PROPERTY ${property} [[${value}]])")
  endforeach()
endfunction()

# A file without its comments. Zephyr starts each further line of a comment with a star.
function(handoff_read_code path var)
  get_property(text GLOBAL PROPERTY handoff_code_${path})
  if("${text}" STREQUAL "" AND EXISTS ${ZEPHYR_BASE}/${path})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ZEPHYR_BASE}/${path})
    file(READ ${ZEPHYR_BASE}/${path} text)
    string(REGEX REPLACE "/\\*[^*\n]*\\*/" " " text "\n${text}\n")
    string(REGEX REPLACE "/[*/][^\n]*|\n[ \t]*\\*[ \t/][^\n]*" "" text "${text}")
    set_property(GLOBAL PROPERTY handoff_code_${path} "${text}")
  endif()
  set(${var} "${text}" PARENT_SCOPE)
endfunction()

function(handoff_find_name pattern var)
  set(${var} "" PARENT_SCOPE)
  if(code MATCHES "[^A-Za-z0-9_](${pattern})[^A-Za-z0-9_]")
    set(${var} ${CMAKE_MATCH_1} PARENT_SCOPE)
  endif()
endfunction()
