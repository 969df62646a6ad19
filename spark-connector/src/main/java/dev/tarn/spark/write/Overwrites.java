package dev.tarn.spark.write;

import dev.tarn.format.commit.FileChange;
import dev.tarn.format.commit.Partitions;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.settings.IsolationLevel;
import dev.tarn.spark.source.TableHandle;
import dev.tarn.spark.source.WriteOptions;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Works out what an overwrite removes. */
final class Overwrites {
  private final WriteSettings settings;
  private final TableHandle handle;
  private final Set<FileChange.Read> reads = new HashSet<>();

  Overwrites(WriteSettings settings) {
    this.settings = settings;
    this.handle = settings.handle();
  }

  void alsoRead(@Nullable Snapshot snapshot, Expression filter) {
    reads.add(new FileChange.Read(snapshot, filter));
  }

  FileChange.Builder replaceMatching(Expression filter, List<ContentFile> files) {
    return validated(
        FileChange.builder(FileChange.Intent.MODIFY).removeMatching(filter).add(files),
        () -> filter);
  }

  FileChange.Builder replacePartitions(List<ContentFile> files) {
    return validated(
        FileChange.builder(FileChange.Intent.REPLACE_PARTITIONS).add(files),
        () -> new Partitions(handle.metadata(), files).exactFilter());
  }

  /** Unless asked, an overwrite that reads none of its table replaces whatever it finds there. */
  private FileChange.Builder validated(FileChange.Builder change, Supplier<Expression> replaced) {
    reads.forEach(read -> change.read(read.snapshot(), read.filter()));
    Optional<IsolationLevel> level = WriteOptions.ISOLATION_LEVEL.findIn(settings.options());
    return level.isEmpty()
        ? change
        : change.isolation(level.get()).read(validationBase(), replaced.get());
  }

  private @Nullable Snapshot validationBase() {
    return WriteOptions.VALIDATE_FROM_SNAPSHOT_ID
        .findIn(settings.options())
        .map(
            id ->
                handle
                    .metadata()
                    .snapshot(id)
                    .orElseThrow(() -> WriteErrors.noSnapshotToValidateFrom(handle.name(), id)))
        .or(handle::snapshot)
        .orElse(null);
  }
}
