#pragma scalar_storage_order big-endian // error: does not support
#pragma redefine_extname a b // error: does not support
#pragma scalar_storage_order default
