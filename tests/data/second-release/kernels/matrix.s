matrix:
  v_accvgpr_write_b32 a3, 0
  s_endpgm
