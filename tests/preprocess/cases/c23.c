#embed "first/three.txt"
#embed <three.txt> limit(1 + 1) prefix(-1, ) suffix(, 0) if_empty(no)
#embed "first/empty.txt" prefix(no) __if_empty__(empty)
#if __has_embed(<three.txt>) == __STDC_EMBED_FOUND__ && __has_embed(<three.txt> limit(0)) == __STDC_EMBED_EMPTY__
#if !__has_embed("missing") && !__has_embed(<three.txt> vendor::thing(1)) && 1'000 == 1000 /* it's fine */
has_embed 0xFF'FF /* it's fine */
#endif
#endif
