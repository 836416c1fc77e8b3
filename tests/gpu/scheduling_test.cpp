#include <gmock/gmock.h>

#include <random>

#include "gpu/device/capacity.hpp"
#include "gpu/device/lanes.hpp"

namespace voxscope::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(Lanes, TheLanesForkAndJoin) {
  using enum Lane;
  EXPECT_THAT(predecessors_in(std::array{Both, Left, Left, Right, Both, Both}),
              ElementsAre(IsEmpty(), ElementsAre(0), ElementsAre(1), ElementsAre(0), ElementsAre(2, 3),
                          ElementsAre(4)));
}

TEST(Lanes, ALaunchFollowsAnEarlierOneUnlessTheyAreInOppositeLanesWithNoJoinBetween) {
  constexpr int kLaunches = 7;
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::array<Lane, kLaunches> lanes{};
    for (Lane& lane : lanes) lane = static_cast<Lane>(random() % 3);
    const std::vector<std::vector<int>> predecessors = predecessors_in(lanes);
    std::array<u32, kLaunches> ancestors{};
    for (int later = 0; later < kLaunches; ++later) {
      for (const int direct : predecessors[later]) ancestors[later] |= ancestors[direct] | 1U << direct;
      bool joined = lanes[later] == Lane::Both;
      for (int earlier = later - 1; earlier >= 0; --earlier) {
        joined = joined || lanes[earlier] == Lane::Both;
        ASSERT_EQ((ancestors[later] >> earlier & 1) == 1, joined || lanes[earlier] == lanes[later]) << round;
      }
    }
  }
}

class Retries : public ::testing::Test {
 protected:
  Demand demand_for(u32 rows) {
    const auto count = std::make_shared<Readback<u32>>(*device);
    *count->target() = rows;
    return capacity.demand(count);
  }

  std::unique_ptr<Device> device = make_cpu_device();
  Capacity capacity{10};
  int tries = 0;
};

TEST_F(Retries, WorkThatIsDoneAgainFindsRoom) {
  retrying([&] { ++tries, meet({demand_for(100)}); }, has_more_room);
  EXPECT_EQ(tries, 2);
  EXPECT_GE(capacity.rows(), 100);
}

TEST_F(Retries, ARetryThatChangesNothingFails) {
  const Demand stale = demand_for(100);
  EXPECT_THROW(retrying([&] { ++tries, meet({stale}); }, has_more_room), Shortfall);
  EXPECT_EQ(tries, 2);
}

}  // namespace
}  // namespace voxscope::test
