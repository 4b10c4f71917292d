.gallium; .gpu fiji
.kernel k; .config; .dims x; .sgprsnum 16; 
.text; k:
s_mov_b32 s15, 0; s_mov_b32 vcc_lo, 0
s_endpgm
