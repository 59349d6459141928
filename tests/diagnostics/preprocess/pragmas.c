// flags: -Wall
#pragma unheard_of // warning: ignoring '#pragma unheard_of' [-Wunknown-pragmas]
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#pragma unheard_of
#pragma GCC diagnostic error "-Wcpp"
#warning raised // error: [-Werror=cpp]
#pragma GCC diagnostic pop
#warning lowered // warning: [-Wcpp]
#pragma GCC diagnostic sideways // warning: takes push, pop
#pragma message("one " "two") // note: #pragma message: one two
#pragma GCC error "stop" // error: stop
