package io.laketender.executor.internal.runtime;

/** What a run over many tables may still spend, beside the budgets of each table. */
public interface Allowance {
  Allowance UNLIMITED =
      new Allowance() {
        @Override
        public long bytesFor(String table) {
          return Long.MAX_VALUE;
        }

        @Override
        public void spend(long bytes) {}
      };

  /** The bytes of this table that may still be rewritten; 0 once its time is up. */
  long bytesFor(String table);

  void spend(long bytes);
}
