// Renders a generated ball to a PPM picture. Run: mcs RenderVolume.cs && mono RenderVolume.exe ball.ppm
using System;
using System.IO;
using System.Runtime.InteropServices;
using System.Text;

static class RenderVolume {
  const string Library = "libvoxscope.so.1";
  const int U8 = 0, Side = 32, Width = 160, Height = 120;

  [DllImport(Library)] static extern IntPtr voxscope_last_error();
  [DllImport(Library)] static extern int voxscope_create(string preset, out IntPtr engine);
  [DllImport(Library)] static extern void voxscope_destroy(IntPtr engine);
  [DllImport(Library)] static extern int voxscope_set(IntPtr engine, string name, string value);
  [DllImport(Library)]
  static extern int voxscope_push_volume(IntPtr engine, byte[] voxels, int x, int y, int z, int type, float[] spacing);
  [DllImport(Library)]
  static extern int voxscope_render(IntPtr engine, [Out] byte[] rgba, int width, int height, IntPtr stride);

  static void Check(int status) {
    if (status != 0) throw new InvalidOperationException(Marshal.PtrToStringAnsi(voxscope_last_error()));
  }

  static byte[] Ball() {
    var voxels = new byte[Side * Side * Side];
    for (int i = 0; i < voxels.Length; ++i) {
      int x = i % Side - Side / 2, y = i / Side % Side - Side / 2, z = i / Side / Side - Side / 2;
      if (x * x + y * y + z * z < 14 * 14) voxels[i] = 200;
    }
    return voxels;
  }

  static void Main(string[] arguments) {
    IntPtr engine;
    var rgba = new byte[Width * Height * 4];
    Check(voxscope_create(null, out engine));
    try {
      Check(voxscope_set(engine, "volume-threshold", "100"));
      Check(voxscope_push_volume(engine, Ball(), Side, Side, Side, U8, null));
      Check(voxscope_render(engine, rgba, Width, Height, (IntPtr)(Width * 4)));
    } finally {
      voxscope_destroy(engine);
    }

    using (var file = new BinaryWriter(File.Create(arguments.Length > 0 ? arguments[0] : "ball.ppm"))) {
      file.Write(Encoding.ASCII.GetBytes($"P6 {Width} {Height} 255\n"));
      for (int i = 0; i < rgba.Length; i += 4) file.Write(rgba, i, 3);
    }
  }
}
