const int kMaps = 3;
