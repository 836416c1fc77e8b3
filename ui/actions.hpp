#pragma once

#include <filesystem>
#include <string>
#include <variant>

#include "core/results/requests.hpp"

// What the user asks for beyond a change of settings.

namespace voxscope::ui {

// clang-format off
namespace action {
using File = std::filesystem::path;

struct Open { std::string source; };
struct OpenRaw { std::string layout; };    ///< Reads the present source in this layout.
struct OpenDepth { std::string source; };  ///< An empty one closes the second source, here and below.
struct OpenRight { std::string source; };
struct ListCameras {};
struct TogglePause {};
struct Step { int frames; };
struct Seek { i64 frame; };
struct ResetBackground {};
struct FitFloatRange {};
struct OrderScan { ScanOrder order; };
struct ContinueScan { File file; };  ///< With the present source. One without depth gives way to the file.
struct Calibrate { std::string board; };
struct CancelCalibration {};
struct SaveCalibration { File file; };
struct RestoreDefaults {};
struct LoadPreset { File file; };
struct SavePreset { File file; };
struct ExportScene { File file; };
struct ExportObjects { File file; };  ///< As a table, or to a .nrrd as labels.
struct ExportPath { File file; };
struct RecordBackground { File file; };
struct SetOutputFolder { File folder; };
struct Snapshot {};
struct TakeSouvenir {};
struct CancelCountdown {};
struct Record { bool raw; };  ///< The view, or the source's own frames. It stops a recording under way.
struct SetVirtualCamera { Size2 size; };  ///< An empty size stops it.
struct ToggleLog {};
struct CopyTable {};
struct CopyCode { bool as_python; };
struct CopyCommandLine {};
struct CopyReport {};
struct ToggleTuning {};
struct ClearProblems {};
struct Tell { std::string news; };
struct Refuse { std::string reason; };       ///< An entry was not accepted.
struct RefuseShape { std::string reason; };  ///< A block shape cannot launch.
struct ToggleFullScreen {};
struct Quit {};

using Any = std::variant<
    Open, OpenRaw, OpenDepth, OpenRight, ListCameras, TogglePause, Step, Seek, ResetBackground,
    FitFloatRange, OrderScan, ContinueScan, Calibrate, CancelCalibration, SaveCalibration, RestoreDefaults,
    LoadPreset, SavePreset, ExportScene, ExportObjects, ExportPath, RecordBackground, SetOutputFolder,
    Snapshot, TakeSouvenir, CancelCountdown, Record, SetVirtualCamera, ToggleLog, CopyTable, CopyCode,
    CopyCommandLine, CopyReport, ToggleTuning, ClearProblems, Tell, Refuse, RefuseShape, ToggleFullScreen, Quit>;
}  // namespace action
// clang-format on

using Action = action::Any;

}  // namespace voxscope::ui
