sum = %v[2:3]
dialect:
  v_mov_b32 sum[1], 0
  s_endpgm
