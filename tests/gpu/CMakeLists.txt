voxscope_add_tests(gpu voxscope_gpu)
