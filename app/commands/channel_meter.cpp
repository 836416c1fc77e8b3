#include "app/commands/channel_meter.hpp"

#include "app/formats/file_format.hpp"
#include "app/setup/reference.hpp"
#include "gpu/objects/object_finder.hpp"

#include <fmt/core.h>

namespace voxscope {
namespace {

constexpr std::array kMeasures{"mean", "min", "max", "total"};

/// On the CPU whatever the backend, since the channels are on the host.
void add_measures(ChannelMeter::Values& values, const ArrayView& labels, const ArrayView& channel,
                  std::size_t objects) {
  if (channel.size != labels.size) throw Error("--measure-channel: the channels differ in size");
  const std::unique_ptr<Device> device = make_cpu_device();
  const std::vector<ObjectSums> rows =
      ObjectFinder(*device).measure(labels, channel, static_cast<u32>(objects));
  const Volume none;
  for (const char* measure : kMeasures) {
    const std::vector<const ObjectColumn*> all = object_columns();
    const ObjectColumn& column =
        **std::ranges::find(all, std::string(measure) + "_intensity",
                            [](const ObjectColumn* own) { return std::string_view(own->name); });
    std::ranges::transform(rows, std::back_inserter(values.emplace_back()),
                           [&](const ObjectSums& sums) { return column.value({0, sums, none}); });
  }
}

ArrayView array_of(const FrameView& frame, bool mirror) {
  ArrayView array = ArrayView::of(frame.data, extent_of(frame.size), sample_type(frame.format));
  array.strides.y = static_cast<i64>(frame.pitch);
  if (mirror) array.data += (frame.size.width - 1) * std::exchange(array.strides.x, -array.strides.x);
  return array;
}

}  // namespace

ChannelMeter::ChannelMeter(const std::vector<int>& channels, const CommonOptions& options) {
  if (!channels.empty() && (options.settings.oct.enabled || !options.settings.depth.calibration_file.empty()))
    throw UsageError(
        "--measure-channel takes the pixels as they are stored, so it cannot go with --oct or --calibration");
  for (const int channel : channels) {
    if (std::ranges::count(channels_, channel) > 0) continue;
    channels_.push_back(channel);
    for (const char* measure : kMeasures) {
      names_.push_back(fmt::format("channel_{}_{}", channel, measure));
      columns_.push_back({.group = ColumnGroup::Channel,
                          .name = names_.back(),
                          .decimals = kSignificant,
                          .place = columns_.size()});
    }
  }
}

Columns ChannelMeter::columns() const {
  Columns all;
  for (const SegmentColumn& column : columns_) all.push_back(&column);
  return all;
}

void ChannelMeter::begin(const CommonOptions& source) {
  sources_.clear();
  stacks_.clear();
  const bool in_3d = source.settings.volume.has_objects;
  for (const int channel : channels_) {
    if (in_3d ? !opens_as_volume(source) || !format_of(source.source).is_stack()
              : !can_be_read_again(source.source))
      throw Error(fmt::format("--measure-channel needs {}",
                              in_3d ? "a TIFF or FITS stack, read whole" : "a file or a folder"));
    if (in_3d) {
      stacks_.push_back(
          open_stack(source.source, {.channel = channel, .as_volume = true, .keeps_times = true}));
    } else {
      CommonOptions own = source;
      own.settings.file.channel = channel;
      sources_.push_back(open_alone(own));
    }
  }
}

ChannelMeter::Values ChannelMeter::of_frame(Engine& engine, std::size_t objects) {
  Values values;
  if (is_idle()) return values;
  const HostImage<u32> labels = engine.ask(&Pipeline::labels);
  const i64 index = engine.frames()->id.index;
  for (const std::unique_ptr<Source>& source : sources_) {
    FrameHandle frame = source->read();
    while (frame && frame->index < index) frame = source->read();
    if (!frame || frame->index != index)
      throw Error(fmt::format("{}: frame {} lacks a channel that --measure-channel names",
                              source->info().name, index));
    const Image channel = frame_set_of(frame, engine.settings().file).colour;
    add_measures(values, ArrayView::of(labels.pixels.data(), extent_of(labels.size), VoxelType::U32),
                 array_of(channel.view, engine.settings().input.mirror), objects);
  }
  return values;
}

ChannelMeter::Values ChannelMeter::of_volume(Engine& engine, std::size_t objects, std::size_t time_point) {
  Values values;
  if (is_idle()) return values;
  const Volume labels = engine.ask(&Pipeline::volume_labels);
  for (const std::unique_ptr<StackReader>& stack : stacks_) {
    const Volume channel = stack->read_volume(time_point);
    add_measures(values, ArrayView::of(labels.data.data(), labels.size, VoxelType::U32),
                 ArrayView::of(channel.data.data(), channel.size, channel.type), objects);
  }
  return values;
}

}  // namespace voxscope
