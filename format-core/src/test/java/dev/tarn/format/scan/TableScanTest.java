package dev.tarn.format.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Expressions;
import dev.tarn.format.expression.RandomFilters;
import dev.tarn.format.expression.Term;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.manifest.FileFormat;
import dev.tarn.format.manifest.ManifestTable;
import dev.tarn.format.partition.PartitionField;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.partition.Transform;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableScanTest {
  private static final Term FIRST = Term.of(RandomFilters.SCHEMA, 1);

  @TempDir Path folder;

  @Test
  void plansEveryMatchingRowAndSkipsMostOthers() {
    long planned = 0;
    long skipped = 0;
    for (int seed = 0; seed < 12; seed++) {
      RandomFilters random = new RandomFilters(seed);
      PartitionSpec spec = seed % 3 == 0 ? PartitionSpec.UNPARTITIONED : random.spec();
      ManifestTable table = new ManifestTable(folder.resolve("t" + seed), 2, spec);
      Map<String, List<List<@Nullable Object>>> rowsByFile = new HashMap<>();
      for (int size : List.of(1, 2, 3, 70)) {
        table.add(
            Stream.generate(() -> randomFile(table, random, rowsByFile)).limit(size).toList());
      }
      for (int i = 0; i < 150; i++) {
        RandomFilters.Case test = random.filter(2);
        ScanPlan plan = scan(table).where(test.filter()).plan();
        Map<String, Expression> residuals = new HashMap<>();
        plan.tasks().forEach(task -> residuals.put(task.file().path(), task.residual()));
        rowsByFile.forEach(
            (path, rows) ->
                assertThat(
                        rows.stream()
                            .filter(
                                row ->
                                    RandomFilters.test(
                                        residuals.getOrDefault(path, Constant.FALSE), row))
                            .count())
                    .as(() -> test.filter() + " on " + rows)
                    .isEqualTo(rows.stream().filter(test::matches).count()));
        planned += plan.tasks().size();
        skipped += plan.filesSkipped();
      }
    }
    assertThat(skipped).isGreaterThan(planned / 2);
  }

  private static ContentFile randomFile(
      ManifestTable table,
      RandomFilters random,
      Map<String, List<List<@Nullable Object>>> rowsByFile) {
    List<List<@Nullable Object>> rows = random.rows();
    PartitionSpec spec = table.metadata().spec();
    PartitionTuple partition = RandomFilters.partitionOf(spec, rows.get(0));
    rows.removeIf(row -> !RandomFilters.partitionOf(spec, row).equals(partition));
    ContentFile file = table.fileOf(FileContent.DATA, rows);
    rowsByFile.put(file.path(), rows);
    return file;
  }

  @Test
  void equalityDeletesApplyToOlderFilesWhoseKeysOverlap() {
    ManifestTable table = new ManifestTable(folder, 2, PartitionSpec.UNPARTITIONED);
    table.add(List.of(table.fileOf(FileContent.DATA, 1, 5), table.fileOf(FileContent.DATA, 7, 9)));
    table.add(
        List.of(
            table.fileOf(FileContent.EQUALITY_DELETES, 3).toBuilder()
                .equalityIds(List.of(1))
                .build()));
    table.add(List.of(table.fileOf(FileContent.DATA, 3)));
    assertThat(scan(table).plan().tasks())
        .map(task -> task.deletes().size())
        .containsExactly(0, 1, 0);
  }

  @Test
  void positionDeletesStayInTheirPartitionAndYieldToAVector() {
    PartitionSpec spec =
        new PartitionSpec(0, List.of(new PartitionField(1, 1000, "i", Transform.identity())));
    ManifestTable table = new ManifestTable(folder, 3, spec);
    List<ContentFile> data =
        Stream.of(1, 1, 2).map(key -> table.fileOf(FileContent.DATA, key)).toList();
    table.add(data);
    ContentFile wide = table.fileOf(FileContent.POSITION_DELETES, 1).withoutStatistics();
    ContentFile vector =
        table.fileOf(FileContent.POSITION_DELETES, 1).withoutStatistics().toBuilder()
            .format(FileFormat.PUFFIN)
            .referencedDataFile(data.get(1).path())
            .contentRange(4L, 40L)
            .build();
    table.add(List.of(wide, vector));
    assertThat(scan(table).plan().tasks())
        .map(ScanTask::deletes)
        .containsExactly(List.of(wide), List.of(vector), List.of());
    assertThat(scan(table).where(Expressions.equal(FIRST, 3)).plan().manifestsRead()).isZero();
  }

  @Test
  void readsOnlyLaterAppends() {
    ManifestTable table = new ManifestTable(folder, 2, PartitionSpec.UNPARTITIONED);
    long start = table.add(List.of(table.fileOf(FileContent.DATA, 1)));
    table.add(List.of(table.fileOf(FileContent.DATA, 2, 2)));
    table.add(List.of(table.fileOf(FileContent.POSITION_DELETES, 2)));
    table.add(List.of(table.fileOf(FileContent.DATA, 3, 3, 3)));
    assertThat(scan(table).appendsAfter(start).plan().tasks())
        .allMatch(task -> task.deletes().isEmpty())
        .map(task -> task.file().recordCount())
        .containsExactly(2L, 3L);
    assertThatThrownBy(() -> scan(table).appendsAfter(99).plan())
        .hasMessageContaining("not an ancestor");
  }

  @Test
  void packingCoversEveryByteOnceInEvenGroups() {
    Random random = new Random(5);
    for (int round = 0; round < 200; round++) {
      List<ScanTask> files =
          IntStream.rangeClosed(0, random.nextInt(40))
              .mapToObj(i -> taskOf("f" + i, 1 + random.nextInt(20)))
              .toList();
      List<List<ScanTask>> groups = new TaskPacker(4, 32 << 20, 0, 1).pack(files);
      Map<String, Long> ends = new HashMap<>();
      for (ScanTask task : groups.stream().flatMap(List::stream).toList()) {
        assertThat(task.start()).isEqualTo(ends.getOrDefault(task.file().path(), 0L));
        ends.put(task.file().path(), task.start() + task.length());
      }
      assertThat(files)
          .allMatch(file -> Objects.equals(ends.get(file.file().path()), file.length()));
      List<Long> sizes =
          groups.stream().map(group -> group.stream().mapToLong(ScanTask::length).sum()).toList();
      assertThat(Collections.max(sizes) - Collections.min(sizes)).isLessThanOrEqualTo(2 << 20);
      assertThat(Collections.max(sizes)).isLessThanOrEqualTo(33 << 20);
    }
  }

  private static ScanTask taskOf(String path, long megabytes) {
    ContentFile file =
        ContentFile.builder(FileContent.DATA, path, 0, PartitionTuple.EMPTY)
            .sizeBytes(megabytes << 20)
            .splitOffsets(LongStream.range(0, megabytes).map(at -> at << 20).boxed().toList())
            .build();
    return new ScanTask(file, 1, 1, 0, file.sizeBytes(), List.of(), Constant.TRUE);
  }

  private static TableScan scan(ManifestTable table) {
    return TableScan.of(table.storage, table.metadata(), table.head());
  }
}
