.rawcode
.gpu gfx900
tile = %v[4:5]
temp = %v5
v_mov_b32 tile[1], 0
v_mov_b32 temp, 1
ds_write_b64 temp, tile
s_endpgm
