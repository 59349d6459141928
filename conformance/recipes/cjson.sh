cmake -G Ninja -B build -DCMAKE_C_FLAGS="$LEVEL" -DBUILD_SHARED_LIBS=OFF -DENABLE_CJSON_UTILS=ON
ninja -C build -j2
ctest --test-dir build --output-on-failure
