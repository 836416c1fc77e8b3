// Pose files and lists of frames, as other programs and spreadsheets write them.

#include "app/formats/curve.hpp"
#include "app/formats/tum.hpp"
#include "core/frames/stamps.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

namespace voxscope::test {
namespace {

TEST(Poses, AHeaderDecidesTheOrderAndTheUnits) {
  const ScratchFolder folder;
  for (const char* text :
       {"1700000000.25 1 2 3 0.1 0.5 0.7 0.5",
        "# ground truth of the left colour camera's path\n1700000000.25\t1 2 3  0.1 0.5 0.7 0.5 # first\n",
        "\xEF\xBB\xBF#timestamp,tx,ty,tz,qw,qx,qy,qz\r\n1700000000.25,1,2,3,0.5,0.1,0.5,0.7\r\n",
        "\"#Time\";\"QZ\";\"QY\";\"QX\";\"QW\";\"Z\";\"Y\";\"X\";\n\"1700000000250\";0.7;0.5;0.1;0.5;3;2;1;"
        "\n;;;\n",
        "# format: t x y z w x y z\n1.70000000025e15 1 2 3 0.5 0.1 0.5 0.7\n",
        "Scan 1\n\ntime [ms]\tPosition X (mm)\tPosition Y (mm)\tPosition Z (mm)\tqw\tqx\tqy\tqz\n"
        "1700000000250\t1000\t2000\t3000\t0.5\t0.1\t0.5\t0.7\n",
        "# time [ns] tx [cm] ty [cm] tz [cm] qx qy qz qw\n1700000000250000000 100 200 300 0.1 0.5 0.7 0.5\n",
        "#timestamp, p_RS_R_x [m], p_RS_R_y [m], p_RS_R_z [m], q_RS_w [], q_RS_x [], q_RS_y [], q_RS_z [], "
        "v_RS_R_x [m s^-1]\n1700000000250000000,1,2,3,0.5,0.1,0.5,0.7,9\n",
        "%time,field.header.frame_id,field.pose.position.x,field.pose.position.y,field.pose.position.z,"
        "field.pose.orientation.x,field.pose.orientation.y,field.pose.orientation.z,field.pose.orientation."
        "w\n"
        "1700000000250000000,,1,2,3,0.1,0.5,0.7,0.5\n"}) {
    SCOPED_TRACE(text);
    const std::vector<TimedPose> poses = read_poses(folder.write("poses.csv", text));
    ASSERT_EQ(poses.size(), 1U);
    EXPECT_EQ(poses[0].time_s, 1700000000.25);
    EXPECT_EQ(poses[0].pose.position, (Vec3<double>{1, 2, 3}));
    EXPECT_LT(length(poses[0].pose.rotation.axis - Vec3f{0.1F, 0.5F, 0.7F}), 1e-6);
  }
}

TEST(Poses, WhatIsNotUnderstoodIsRefused) {
  const ScratchFolder folder;
  for (const auto& [text, message] : std::vector<std::pair<const char*, const char*>>{
           {"# t x y z q0 q1 q2 q3\n0 1 2 3 1 0 0 0\n", "does not say which columns"},
           {"t,x [ft],y [ft],z [ft],qx,qy,qz,qw\n0,1,2,3,0,0,0,1\n", "does not say which columns"},
           {"a,b,c,d,e,f,g,h\n0,1,2,3,0,0,0,1\n", "does not say which columns"},
           {"t,x,y,z,qx,qy,qz,qw\ns,mm,mm,mm,-,-,-,-\n0,1,2,3,0,0,0,1\n", "line 2"},
           {"t,x,y,z,qx,qy,qz,qw\n0,1,,3,0,0,0,1\n", "line 2"},
           {"0;1,5;2;3;0;0;0;1\n", "line 1: \"1,5\" is not a finite number with a point"},
           {"0 1 2 3 0 0 0 1\n1 1 2 3 0 0 1\n", "line 2"},
           {"0 1 2 3 0 0 0 2\n", "no unit quaternion"},
           {"# t x y z qx qy qz qw\n", "no numbers"}})
    EXPECT_ERROR(read_poses(folder.write("poses.csv", text)), message);
}

TEST(Lists, GiveSecondsInOrderWhateverTheUnit) {
  const ScratchFolder folder;
  for (const char* text :
       {"# timestamp filename\n1700000000.066 a b.png\n1700000000.033 c,d.png\n",
        "1700000000033\tc,d.png\r\n1700000000066\ta b.png\r\n",
        "#timestamp [ns],filename\n1700000000033000000,\"c,d.png\"\n1700000000066000000,a b.png",
        "filename;exposure;time\nc,d.png;4;1700000000033000\na b.png;4;1700000000066000\n"}) {
    SCOPED_TRACE(text);
    const TumList list = read_tum_list(folder.write("rgb.txt", text));
    EXPECT_EQ(list.clocks_s, (std::vector{1700000000.033, 1700000000.066}));
    EXPECT_EQ(list.files, (std::vector{folder / "c,d.png", folder / "a b.png"}));
  }
  EXPECT_ERROR(read_tum_list(folder.write("rgb.txt", "0 a.png\n60 b.png\n")), "time[s]");
  EXPECT_EQ(read_tum_list(folder.write("rgb.txt", "# time[s] file\n0 a.png\n60 b.png\n")).clocks_s[1], 60);
  EXPECT_EQ(read_tum_list(folder.write("rgb.txt", "0 a.png\n33 b.png\n")).clocks_s[1], 0.033);
}

TEST(Curve, MayStandInALaterColumn) {
  EXPECT_EQ(parse_curve(";k\n;-0.5\n;1\n", "c.csv"), (std::vector{-0.5F, 1.0F}));
}

TEST(Stamps, TheUnitIsFoundForAnyStartOfTheClock) {
  for (const long double start : {0.0L, 12.5L, 1000.0L, 90000.0L, 1700000000.0L}) {
    for (const long double unit : {1.0L, 1e3L, 1e6L, 1e9L}) {
      const std::vector stamps{start * unit, (start + 0.04L) * unit, (start + 0.08L) * unit,
                               (start + 3) * unit};
      const auto seconds = static_cast<double>(start);
      EXPECT_NEAR(stamps_in_seconds(stamps)[1], seconds + 0.04, 1e-6) << seconds << " in " << unit;
    }
  }
  EXPECT_EQ(stamps_in_seconds(std::vector{1700000000.0L, 1700086400.0L})[1], 1700086400);
}

}  // namespace
}  // namespace voxscope::test
