int xla_answer(void) { return 40; }
