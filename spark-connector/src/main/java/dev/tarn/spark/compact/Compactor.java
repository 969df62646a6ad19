package dev.tarn.spark.compact;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.commit.Committed;
import dev.tarn.format.maintenance.compact.AutoOptimize;
import dev.tarn.format.maintenance.compact.Compaction;
import dev.tarn.format.maintenance.compact.CompactionResult;
import dev.tarn.format.maintenance.compact.FileGroup;
import dev.tarn.format.maintenance.compact.FileRewriter;
import dev.tarn.format.maintenance.compact.NewFiles;
import dev.tarn.format.maintenance.compact.Replacement;
import dev.tarn.format.maintenance.compact.RewrittenGroup;
import dev.tarn.format.maintenance.history.Annotated;
import dev.tarn.format.storage.Storage;
import dev.tarn.format.storage.StorageErrors;
import dev.tarn.spark.job.WritingJob;
import dev.tarn.spark.source.StatementSummary;
import dev.tarn.spark.source.TableHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of compactions on a table: rewrites groups on the executors, and commits them. */
public final class Compactor {
  private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);
  private static final String JOB_DESCRIPTION = "spark.job.description";
  private static final long MIN_PART_BYTES = 8L << 30;
  private static final int MAX_PART_FILES = 50_000;
  private static final int MAX_PART_GROUPS = 2000;

  /** Keeps this JVM's writers from all compacting the same files after their commits. */
  private static final Set<List<String>> BEING_COMPACTED = ConcurrentHashMap.newKeySet();

  private final TableHandle handle;
  private final String statementKind;
  private final JavaSparkContext context =
      JavaSparkContext.fromSparkContext(SparkSession.active().sparkContext());
  private final String runId = UUID.randomUUID().toString().substring(0, 8);

  /** A run whose snapshots say that a statement such as {@code OPTIMIZE} made them. */
  public Compactor(TableHandle handle, String statementKind) {
    this.handle = handle;
    this.statementKind = statementKind;
  }

  /** Compacts what a write has left in need of it. The write has succeeded, so this never fails. */
  public static void afterWrite(TableHandle writtenTo, Committed write) {
    Table table = write.table();
    List<String> branch = List.of(table.metadata().location(), writtenTo.branch());
    if (writtenTo.catalog().isProvisional() || !BEING_COMPACTED.add(branch)) {
      return;
    }
    try {
      TableHandle now = TableHandle.of(writtenTo.catalogName(), writtenTo.catalog(), table);
      AutoOptimize.after(write, writtenTo.branch())
          .ifPresent(
              due -> new Compactor(now, "AUTO OPTIMIZE").commitAll(due.compaction(), due.groups()));
    } catch (Exception e) {
      // Not only unchecked ones: Spark throws its checked exceptions without declaring them.
      LOG.warn("The write to {} is committed, but compacting after it failed", table.name(), e);
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
    } finally {
      BEING_COMPACTED.remove(branch);
    }
  }

  public int cores() {
    return context.defaultParallelism();
  }

  /** Rewrites groups and commits them as one. */
  public CompactionResult commitAll(Compaction compaction, List<FileGroup> groups) {
    return commitInParts(compaction, groups, 1);
  }

  /** Commits whenever every core has had a few files' worth of work, so little is ever lost. */
  public CompactionResult commitAsItGoes(Compaction compaction, List<FileGroup> groups) {
    double partBytes =
        Math.max(MIN_PART_BYTES, 4.0 * cores() * compaction.layout().targetFileBytes());
    double parts = groups.stream().mapToLong(FileGroup::liveBytes).sum() / partBytes;
    parts = Math.max(parts, FileGroup.fileCount(groups) / (double) MAX_PART_FILES);
    parts = Math.max(parts, groups.size() / (double) MAX_PART_GROUPS);
    return commitInParts(compaction, groups, (int) Math.ceil(parts));
  }

  /** Rewrites groups in at most so many parts, and commits each before it starts the next. */
  public CompactionResult commitInParts(Compaction compaction, List<FileGroup> groups, int count) {
    List<List<FileGroup>> parts = Packing.intoRuns(groups, count, Packing::cost);
    SparkContext spark = context.sc();
    String description = spark.getLocalProperty(JOB_DESCRIPTION);
    CompactionResult result = CompactionResult.NOTHING;
    try {
      for (int i = 0; i < parts.size(); i++) {
        int files = FileGroup.fileCount(parts.get(i));
        spark.setJobDescription(
            "%s %s: part %d of %d, %d files"
                .formatted(statementKind, handle.name(), i + 1, parts.size(), files));
        result = result.plus(commitPart(compaction, parts.get(i)));
      }
    } finally {
      spark.setJobDescription(description);
    }
    return result;
  }

  private CompactionResult commitPart(Compaction compaction, List<FileGroup> groups) {
    if (groups.isEmpty()) {
      return CompactionResult.NOTHING;
    }
    List<RewrittenGroup> rewritten;
    try {
      rewritten = rewrite(compaction, groups);
    } catch (Exception e) {
      // Expiry may have deleted a file that was replaced after we planned to read it.
      Compaction fresh = compaction.on(handle.catalog().load(handle.name()));
      if (!StorageErrors.isCausedByMissing(e) || !compaction.hasExpiredIn(fresh.table())) {
        throw e;
      }
      List<FileGroup> left = fresh.stillWhole(groups);
      int skipped = FileGroup.fileCount(groups) - FileGroup.fileCount(left);
      return commitPart(fresh, left).plus(CompactionResult.skipping(skipped));
    }
    return Replacement.commit(
        compaction,
        rewritten,
        operation -> handle.commit(new Annotated(operation, StatementSummary.of(statementKind))));
  }

  private List<RewrittenGroup> rewrite(Compaction compaction, List<FileGroup> groups) {
    FileRewriter rewriter = FileRewriter.of(compaction.table(), compaction.layout(), runId);
    Storage storage = handle.storage();
    WritingJob.Removal<NewFiles> removal = files -> files.abandon(storage);
    List<FileGroup> toSort = groups.stream().filter(compaction::needsSort).toList();
    List<FileGroup> toCopy = groups.stream().filter(each -> !compaction.needsSort(each)).toList();
    List<NewFiles> copies =
        toCopy.isEmpty()
            ? List.of()
            : WritingJob.collect(
                Packing.asTasks(context, toCopy, Packing::cost).map(rewriter::copy), removal);
    List<RewrittenGroup> rewritten = new ArrayList<>();
    for (int i = 0; i < toCopy.size(); i++) {
      rewritten.add(new RewrittenGroup(toCopy.get(i), List.of(copies.get(i))));
    }
    try {
      if (!toSort.isEmpty()) {
        rewritten.addAll(new SortJob(context, compaction.table(), rewriter, toSort).run(removal));
      }
    } catch (Exception e) {
      copies.forEach(removal);
      throw e;
    }
    return rewritten;
  }
}
