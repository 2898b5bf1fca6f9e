int xla_answer(void);

int GetPjrtApi(void) { return xla_answer(); }
