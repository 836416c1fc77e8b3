// What the session does with scans.

#include "app/formats/tum.hpp"
#include "app/formats/world_file.hpp"
#include "app/window/recent.hpp"
#include "app/window/session.hpp"

namespace voxscope {

void Session::order_scan(ScanOrder order) {
  engine_.scan(order);
  if (order == ScanOrder::Restore) model_.notice.reset();
  if (order == ScanOrder::Reset && engine_.scan_set_aside())
    notify(Severity::Note, "The scan starts again.", {{"Undo", ui::action::OrderScan{ScanOrder::Restore}}});
}

void Session::continue_scan(const std::filesystem::path& file) {
  model_.notice.reset();
  if (!offers_depth()) return open(file);
  engine_.resume(read_world(file));
  edit([](Settings& edited) {
    edited.view = View::World;
    edited.orbit = {};
  });
}

void Session::offer_last_scan() {
  model_.kept_scans = kept_scans();
  if (model_.kept_scans.empty() || options_.show || engine_.backed_up_scan(false) != nullptr) return;
  // Each is offered once. After that, the File menu has it.
  const std::vector<std::string> last{model_.kept_scans.front()};
  if (read_recent(recent_file(), "offered") == last) return;
  write_recent(recent_file(), "offered", last);
  notify(Severity::Note, "Your last scan is kept.", {{"Open it", ui::action::ContinueScan{last.front()}}});
}

void Session::export_path(const std::filesystem::path& file) {
  const Scan* scan = engine_.backed_up_scan(false);
  if (scan == nullptr) scan = engine_.scan_set_aside().get();
  outputs_.write_later(file, [file, path = scan != nullptr ? scan->trajectory() : std::vector<TimedPose>{}] {
    if (path.empty()) throw Error(file.string() + ": the camera has no path, since nothing has been scanned");
    write_poses(file, path);
  });
}

}  // namespace voxscope
