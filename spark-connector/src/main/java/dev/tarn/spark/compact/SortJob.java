package dev.tarn.spark.compact;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.apache.spark.sql.functions.col;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.maintenance.compact.FileGroup;
import dev.tarn.format.maintenance.compact.FileRewriter;
import dev.tarn.format.maintenance.compact.GroupOrder;
import dev.tarn.format.maintenance.compact.GroupSorter;
import dev.tarn.format.maintenance.compact.GroupSorter.Input;
import dev.tarn.format.maintenance.compact.KeyedRow;
import dev.tarn.format.maintenance.compact.NewFiles;
import dev.tarn.format.maintenance.compact.RewrittenGroup;
import dev.tarn.format.maintenance.compact.SliceWriter;
import dev.tarn.format.manifest.FileFormat;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.spark.job.Parcel;
import dev.tarn.spark.job.WritingJob;
import dev.tarn.spark.vector.input.RowBatcher;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.classic.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Sorts any number of groups in one shuffle, with a task for each slice of each. */
final class SortJob {
  private static final long RANGE_BYTES = 32 << 20;

  private final JavaSparkContext context;
  private final GroupSorter sorter;
  private final List<FileGroup> groups;
  private final List<Input> inputs = new ArrayList<>();

  SortJob(JavaSparkContext context, Table table, FileRewriter rewriter, List<FileGroup> groups) {
    this.context = context;
    this.groups = groups;
    this.sorter =
        new GroupSorter(
            table, rewriter, groups.stream().anyMatch(each -> each.partition() == null));
    for (int group = 0; group < groups.size(); group++) {
      List<ScanTask> files = groups.get(group).inputs();
      for (int number = 0; number < files.size(); number++) {
        addRanges(group, number, files.get(number));
      }
    }
  }

  List<RewrittenGroup> run(WritingJob.Removal<NewFiles> removal) {
    List<GroupOrder> orders = orders();
    int[] firstSlices = new int[groups.size() + 1];
    List<@Nullable PartitionTuple> partitionsOfSlices = new ArrayList<>();
    for (int i = 0; i < groups.size(); i++) {
      int slices = orders.get(i).sliceCount();
      firstSlices[i + 1] = firstSlices[i] + slices;
      partitionsOfSlices.addAll(Collections.nCopies(slices, groups.get(i).partition()));
    }
    JavaRDD<InternalRow> sorted = sort(orders, firstSlices, partitionsOfSlices.size());
    List<NewFiles> outputs =
        WritingJob.collect(written(sorted, sorter, partitionsOfSlices), removal);
    List<RewrittenGroup> rewritten = new ArrayList<>();
    for (int i = 0; i < groups.size(); i++) {
      // When every row is deleted, Spark sees an empty shuffle and runs no task for any slice.
      List<NewFiles> own =
          outputs.isEmpty() ? List.of() : outputs.subList(firstSlices[i], firstSlices[i + 1]);
      rewritten.add(new RewrittenGroup(groups.get(i), own));
    }
    return rewritten;
  }

  private void addRanges(int group, int number, ScanTask file) {
    long size = file.file().sizeBytes();
    long step = file.file().format() == FileFormat.PARQUET ? RANGE_BYTES : size;
    for (long start = 0; start < size; start += step) {
      inputs.add(new Input(group, number, file.withRange(start, Math.min(step, size - start))));
    }
  }

  private List<GroupOrder> orders() {
    GroupSorter taskSorter = sorter;
    double[] rates = groups.stream().mapToDouble(sorter::sampleRate).toArray();
    List<Input> sampled = inputs.stream().filter(input -> rates[input.groupNumber()] > 0).toList();
    List<Tuple2<Integer, KeyedRow>> rows =
        sampled.isEmpty()
            ? List.of()
            : Parcel.collect(
                Packing.asTasks(context, sampled, SortJob::cost)
                    .flatMap(
                        input ->
                            taskSorter.sample(input, rates[input.groupNumber()]).stream()
                                .map(row -> new Tuple2<>(input.groupNumber(), row))
                                .iterator()));
    Map<Integer, List<KeyedRow>> samples =
        rows.stream().collect(groupingBy(Tuple2::_1, mapping(Tuple2::_2, toList())));
    List<GroupOrder> orders = new ArrayList<>();
    for (int i = 0; i < groups.size(); i++) {
      orders.add(sorter.order(groups.get(i), samples.getOrDefault(i, List.of())));
    }
    return orders;
  }

  private JavaRDD<InternalRow> sort(List<GroupOrder> orders, int[] firstSlices, int sliceCount) {
    GroupSorter taskSorter = sorter;
    ShuffledRows shape = new ShuffledRows(sorter.schema());
    JavaRDD<InternalRow> rows =
        Packing.asTasks(context, inputs, SortJob::cost)
            .flatMap(
                input ->
                    shape.rowsOf(
                        taskSorter.read(
                            input,
                            orders.get(input.groupNumber()),
                            firstSlices[input.groupNumber()])));
    return SparkSession.active()
        .internalCreateDataFrame(rows.rdd(), shape.sparkType(), false)
        .repartitionById(sliceCount, col(ShuffledRows.SLICE))
        .sortWithinPartitions(col(ShuffledRows.KEY))
        .queryExecution()
        .toRdd()
        .toJavaRDD();
  }

  private static JavaRDD<NewFiles> written(
      JavaRDD<InternalRow> sorted, GroupSorter sorter, List<@Nullable PartitionTuple> partitions) {
    return sorted.mapPartitionsWithIndex(
        (slice, rows) -> {
          try (SliceWriter writer = sorter.writer(partitions.get(slice))) {
            RowBatcher batcher =
                new RowBatcher(new ShuffledRows(sorter.schema()).withKey(), writer::write);
            rows.forEachRemaining(batcher::add);
            batcher.flush();
            return List.of(writer.finish()).iterator();
          }
        },
        false);
  }

  private static long cost(Input input) {
    return input.task().length() + Packing.FILE_COST_BYTES;
  }
}
