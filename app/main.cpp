#include "app/commands/commands.hpp"

int main(int argc, char** argv) { return voxscope::run_command_line(argc, argv); }
