#include "core/settings/launch_shape.hpp"

#include <set>

#include "tests/support/errors.hpp"

namespace voxscope {
namespace {

using ::testing::HasSubstr;

TEST(LaunchShape, TooManyThreadsGivesValueLimitAndAShapeThatWorks) {
  EXPECT_EQ(refusal(kernel_named("raycast"), {16, 16, 16}),
            "16x16x16 is 4096 threads; this GPU allows 1024 a block; try 16x16x4");
  EXPECT_EQ(refusal(kernel_named("raycast"), {1000}, {.threads = 512}),
            "1000x1 is 1000 threads; this GPU allows 512 a block; try 512x1");
}

TEST(LaunchShape, EachLimitIsNamed) {
  EXPECT_EQ(refusal(kernel_named("raycast"), {1, 1, 128}),
            "1x1x128 is 128 threads along z; this GPU allows 64; try 1x1x64");
  EXPECT_EQ(refusal(kernel_named("raycast"), {32, 32}, {}, 640),
            "32x32 is 1024 threads; this kernel's registers allow 640 a block; try 32x20");
  EXPECT_THAT(*refusal(kernel_named("raycast"), {0, 8}), HasSubstr("no threads"));
  EXPECT_THAT(*refusal(kernel_named("raycast"), {1 << 30, 1 << 30, 16}), HasSubstr("try 1024x1"));
  EXPECT_THAT(*refusal(kernel_named("measure"), {16, 16}), HasSubstr("32x1, 32x2"));
}

TEST(LaunchShape, EveryKernelHasItsOwnNameAndOffersItsDefault) {
  std::set<std::string_view> names;
  for (const Kernel* kernel : all_kernels()) {
    EXPECT_TRUE(names.insert(kernel->name).second) << kernel->name;
    EXPECT_EQ(&kernel_named(kernel->name), kernel);
    EXPECT_THAT(offered_shapes(*kernel), ::testing::Contains(kernel->block)) << kernel->name;
    for (const Size3 shape : offered_shapes(*kernel)) EXPECT_EQ(refusal(*kernel, shape), std::nullopt);
  }
  EXPECT_ERROR(kernel_named("ray"), "raycast");
}

}  // namespace
}  // namespace voxscope
