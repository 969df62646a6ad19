package dev.tarn.foreign.delta;

import java.time.Instant;

/** Which version of a Delta table a read sees. */
public sealed interface VersionChoice {
  VersionChoice LATEST = new Latest();

  DeltaVersion findIn(DeltaLog log);

  /** The table as it is now. */
  record Latest() implements VersionChoice {
    @Override
    public DeltaVersion findIn(DeltaLog log) {
      return log.latest();
    }
  }

  /** The version with a number. */
  record Numbered(long version) implements VersionChoice {
    @Override
    public DeltaVersion findIn(DeltaLog log) {
      return log.at(version);
    }
  }

  /** The table as it was at a moment. */
  record Time(Instant instant) implements VersionChoice {
    @Override
    public DeltaVersion findIn(DeltaLog log) {
      return log.at(instant);
    }
  }
}
