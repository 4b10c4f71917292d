.include "value.inc"
plain:
  v_mov_b32 v[BASE], VALUE
  s_endpgm
