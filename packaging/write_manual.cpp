// Writes the man page and the shell completion into a folder, from what --help says.

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <span>

#include "app/commands/command_help.hpp"
#include "app/formats/output_file.hpp"
#include "core/base/problem_log.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

using Commands = std::span<const CommandHelp>;

template <class Words>
std::string joined(const Words& words, std::string_view separator) {
  std::string text;
  for (const auto& word : words) text += fmt::format("{}{}", text.empty() ? "" : separator, word);
  return text;
}

/// Text that roff prints as it is, even at the start of a line.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) {
    if (c == '-' || c == '\\') escaped += '\\';
    escaped += c == '\\' ? 'e' : c;
    if (c == '\n') escaped += "\\&";
  }
  return escaped;
}

std::string man_entry(const FlagHelp& flag) {
  return fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(joined(flag.names, ", ")), roff(flag.value),
                     roff(flag.help));
}

std::string man_page(Commands commands) {
  const CommandHelp& window = commands.front();
  std::string page = fmt::format(R"(.TH VOXSCOPE 1 "" "voxscope {}" "User Commands"
.nh
.ad l
.SH NAME
voxscope \- a live 3D scope for cameras
.SH SYNOPSIS
\fBvoxscope\fR [\fICOMMAND\fR] [\fISOURCE\fR] [\fIOPTIONS\fR]
.SH DESCRIPTION
{}
.PP
.nf
{}
.fi
.SH COMMANDS
)",
                                 version(), roff(window.summary), roff(window.footer));
  for (const CommandHelp& command : commands.subspan(1)) {
    page += fmt::format(".SS {}{}\n{}\n", command.name, command.takes_source ? " SOURCE" : "",
                        roff(command.summary));
    for (const FlagHelp& flag : command.flags)
      if (std::ranges::count(window.flags, flag.help, &FlagHelp::help) == 0) page += man_entry(flag);
  }
  page += ".SH OPTIONS\n";
  std::string_view group = window.flags.front().group;
  for (const FlagHelp& flag : window.flags) {
    if (flag.group != group) page += fmt::format(".SS {}\n", roff(group = flag.group));
    page += man_entry(flag);
  }
  return page + R"(.SH FILES
.TP
.I $XDG_CONFIG_HOME/voxscope
Your own presets.
.TP
.I $XDG_STATE_HOME/voxscope
The window's last settings, recent sources and tuned launch shapes.
)";
}

/// The literal words among a value's alternatives: "auto" of "LO:HI|auto".
std::string choices_of(const FlagHelp& flag) {
  std::vector<std::string_view> words = words_of(flag.value, "|");
  const bool compound = flag.value.starts_with("WxH:") || flag.value.find('=') != std::string::npos;
  std::erase_if(words, [&](std::string_view word) {
    return compound ||
           word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string_view::npos;
  });
  return joined(words, " ");
}

bool takes_file(const FlagHelp& flag) {
  return flag.value.starts_with("FILE") || flag.value.find('/') != std::string::npos;
}

std::string bash_completion(Commands commands) {
  std::string names, flag_cases, value_cases;
  for (const CommandHelp& command : commands) {
    const bool window = &command == commands.data();
    if (!window) names += command.name + " ";
    std::string flags;
    for (const FlagHelp& flag : command.flags) {
      flags += joined(flag.names, " ") + " ";
      const std::string value_case = fmt::format("    {}) words='{}'{} ;;\n", joined(flag.names, "|"),
                                                 choices_of(flag), takes_file(flag) ? "" : " files=");
      if (!flag.value.empty() && value_cases.find(value_case) == std::string::npos) value_cases += value_case;
    }
    flag_cases.insert(0, fmt::format("    {}) flags='{}' ;;\n", window ? "*" : command.name, flags));
  }
  return fmt::format(R"(_voxscope() {{
  local flags words=demo files=1
  case ${{COMP_WORDS[1]}} in
{}  esac
  ((COMP_CWORD > 1)) || words='{}demo'
  [[ $2 != -* ]] || words=$flags files=
  case $3 in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2"; [[ -z $files ]] || compgen -f -- "$2")
}}
complete -o filenames -F _voxscope voxscope
)",
                     flag_cases, names, value_cases);
}

}  // namespace
}  // namespace voxscope

int main(int count, char** arguments) try {
  using namespace voxscope;
  const std::filesystem::path folder = count > 1 ? arguments[1] : ".";
  const std::vector<CommandHelp> commands = describe_commands();
  write_file(folder / "voxscope.1", man_page(commands));
  write_file(folder / "voxscope.bash", bash_completion(commands));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
