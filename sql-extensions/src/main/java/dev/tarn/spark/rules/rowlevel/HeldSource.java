package dev.tarn.spark.rules.rowlevel;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.expression.Expression;
import dev.tarn.spark.compat.SizedRdd;
import dev.tarn.spark.compat.Trees;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Function2;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/**
 * A MERGE's source, read once and kept until the statement ends: on the executors, or on the driver
 * if it consists of literals. Its functions are named classes, since Spark parses the bytecode
 * around a lambda for every job.
 */
final class HeldSource implements AutoCloseable {
  /** Past this many values, a key prunes by its range alone. */
  private static final int MAX_VALUES_PER_KEY = 250_000;

  /** A partition may have this many times its even share of them. */
  private static final int SKEW = 8;

  private final LogicalPlan rows;
  private final SourceSummary summary;
  private final @Nullable RDD<RowBlock> cached;

  private HeldSource(LogicalPlan rows, SourceSummary summary, @Nullable RDD<RowBlock> cached) {
    this.rows = rows;
    this.summary = summary;
    this.cached = cached;
  }

  /** Runs a query whose rows have {@code columnCount} columns, and then the keys. */
  static HeldSource read(QueryExecution query, int columnCount, List<MergeKey> keys) {
    StructType schema = query.analyzed().schema();
    SourceSummary total = new SourceSummary(columnCount, keys, MAX_VALUES_PER_KEY);
    if (query.optimizedPlan() instanceof LocalRelation literals) {
      CollectionConverters.asJava(new Pack(schema).apply(literals.data().iterator()))
          .forEachRemaining(total::add);
      return new HeldSource(literals.newInstance(), total, null);
    }
    RDD<RowBlock> blocks =
        query.toRdd().mapPartitions(new Pack(schema), false, ClassTag.apply(RowBlock.class));
    blocks.persist(StorageLevel.MEMORY_AND_DISK()).setName("Source of MERGE");
    try {
      int share = MAX_VALUES_PER_KEY * SKEW / Math.max(SKEW, blocks.getNumPartitions());
      Summarize summarize = new Summarize(new SourceSummary(columnCount, keys, share));
      SourceSummary[] partitions =
          (SourceSummary[])
              blocks.sparkContext().runJob(blocks, summarize, ClassTag.apply(SourceSummary.class));
      Arrays.stream(partitions).forEach(total::addAll);
      List<Long> checksums = Arrays.stream(partitions).map(SourceSummary::checksum).toList();
      RDD<InternalRow> again =
          blocks.mapPartitionsWithIndex(
              new Unpack(schema.size(), checksums), false, ClassTag.apply(InternalRow.class));
      return new HeldSource(
          SizedRdd.plan(query.sparkSession(), again, schema, total.sizeBytes()), total, blocks);
    } catch (RuntimeException e) {
      blocks.unpersist(false);
      throw e;
    }
  }

  long sizeBytes() {
    return summary.sizeBytes();
  }

  Expression keyFilter() {
    return summary.keyFilter();
  }

  /** A plan that gives the rows under the identities that the source's columns had. */
  LogicalPlan as(List<Attribute> columns) {
    List<NamedExpression> output = new ArrayList<>();
    for (Attribute column : columns) {
      output.add(Plans.alias(rows.output().apply(output.size()), column.name(), column.exprId()));
    }
    return new Project(Trees.seq(output), rows);
  }

  @Override
  public void close() {
    if (cached != null) {
      cached.unpersist(false);
    }
  }

  private record Pack(StructType schema)
      implements Function1<
              scala.collection.Iterator<InternalRow>, scala.collection.Iterator<RowBlock>>,
          Serializable {
    @Override
    public scala.collection.Iterator<RowBlock> apply(scala.collection.Iterator<InternalRow> input) {
      Iterator<InternalRow> rows = CollectionConverters.asJava(input);
      UnsafeProjection projection = UnsafeProjection.create(schema);
      Function<InternalRow, UnsafeRow> encoder =
          row -> row instanceof UnsafeRow unsafe ? unsafe : projection.apply(row);
      return CollectionConverters.asScala(
          new Iterator<RowBlock>() {
            @Override
            public boolean hasNext() {
              return rows.hasNext();
            }

            @Override
            public RowBlock next() {
              return RowBlock.take(rows, encoder);
            }
          });
    }
  }

  /** Each task gets its own copy of {@code summary}, which starts empty. */
  private record Summarize(SourceSummary summary)
      implements Function2<TaskContext, scala.collection.Iterator<RowBlock>, SourceSummary>,
          Serializable {
    @Override
    public SourceSummary apply(TaskContext task, scala.collection.Iterator<RowBlock> blocks) {
      CollectionConverters.asJava(blocks).forEachRemaining(summary::add);
      return summary;
    }
  }

  /** Spark computes a lost partition again, and the target was pruned for the first result. */
  private record Unpack(int fieldCount, List<Long> checksums)
      implements Function2<
              Object, scala.collection.Iterator<RowBlock>, scala.collection.Iterator<InternalRow>>,
          Serializable {
    @Override
    public scala.collection.Iterator<InternalRow> apply(
        Object partition, scala.collection.Iterator<RowBlock> blocks) {
      long[] left = {checksums.get((Integer) partition)};
      checkAtEnd(blocks, left[0]);
      return blocks.flatMap(
          block -> {
            left[0] -= block.checksum();
            checkAtEnd(blocks, left[0]);
            return CollectionConverters.asScala(block.rows(fieldCount));
          });
    }

    private static void checkAtEnd(scala.collection.Iterator<RowBlock> blocks, long difference) {
      if (!blocks.hasNext() && difference != 0) {
        throw new TarnException(
            ErrorCode.COMMIT_CONFLICT,
            """
            An executor that held part of the MERGE's source was lost, and reading that part again \
            gave other rows. Nothing was changed. Run the statement again.\
            """);
      }
    }
  }
}
