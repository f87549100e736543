layout(local_size_x = 64) in;
