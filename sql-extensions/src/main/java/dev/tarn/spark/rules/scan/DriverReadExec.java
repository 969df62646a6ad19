package dev.tarn.spark.rules.scan;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.compat.UnaryPlanNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Reads a small scan on the driver when its rows are being collected there anyway, which saves a
 * Spark job. For any other use, or if the rows turn out to be many, the child runs as usual.
 */
public final class DriverReadExec extends UnaryPlanNode {
  private static final long serialVersionUID = 1;

  private static final long MAX_RESULT_BYTES = 8 << 20;

  /** Fewer rows than this are converted before the code to convert them could be generated. */
  private static final int FEW_ROWS = 200;

  /** The child does nothing to its Tarn scan but pick columns. */
  public DriverReadExec(SparkPlan child) {
    super(child);
  }

  @Override
  public InternalRow[] executeCollect() {
    InternalRow[] rows = readHere();
    return rows == null ? child.executeCollect() : rows;
  }

  @Override
  public Tuple2<Object, scala.collection.Iterator<InternalRow>> executeCollectIterator() {
    InternalRow[] rows = readHere();
    return rows == null
        ? child.executeCollectIterator()
        : new Tuple2<>(
            (long) rows.length, CollectionConverters.asScala(Arrays.asList(rows).iterator()));
  }

  @Override
  public InternalRow[] executeTake(int count) {
    InternalRow[] rows = readHere();
    return rows == null
        ? child.executeTake(count)
        : Arrays.copyOf(rows, Math.min(count, rows.length));
  }

  /** All the rows, or null if they are too many to gather this way. */
  private InternalRow @Nullable [] readHere() {
    List<NamedExpression> picked = null;
    SparkPlan node = child;
    for (; !(node instanceof BatchScanExec); node = node.children().head()) {
      picked = node instanceof ProjectExec project ? Trees.list(project.projectList()) : picked;
    }
    BatchScanExec scan = (BatchScanExec) node;
    List<Expression> columns = new ArrayList<>();
    for (NamedExpression each : picked == null ? Trees.list(scan.output()) : picked) {
      Attribute column = (Attribute) Trees.unaliased(each);
      columns.add(new BoundReference(Lineage.ordinalOf(scan, column), column.dataType(), true));
    }
    AtomicLong resultBytes = new AtomicLong();
    DriverRead read = new DriverRead(scan);
    List<InternalRow> rows =
        read.eachPartition(batches -> rowsOf(batches, Trees.seq(columns), resultBytes));
    if (resultBytes.get() > MAX_RESULT_BYTES) {
      return null;
    }
    read.report();
    return rows.toArray(InternalRow[]::new);
  }

  private static List<InternalRow> rowsOf(
      Iterator<ColumnarBatch> batches, Seq<Expression> columns, AtomicLong resultBytes) {
    List<InternalRow> rows = new ArrayList<>();
    UnsafeProjection interpreted = InterpretedUnsafeProjection.createProjection(columns);
    UnsafeProjection generated = null;
    while (resultBytes.get() <= MAX_RESULT_BYTES && batches.hasNext()) {
      ColumnarBatch batch = batches.next();
      if (generated == null && rows.size() + batch.numRows() > FEW_ROWS) {
        generated = UnsafeProjection.create(columns);
      }
      for (int i = 0; i < batch.numRows(); i++) {
        UnsafeRow row = (generated == null ? interpreted : generated).apply(batch.getRow(i));
        resultBytes.addAndGet(row.getSizeInBytes());
        rows.add(row.copy());
      }
    }
    return rows;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return child.execute();
  }

  @Override
  protected List<Object> arguments() {
    return List.of(child);
  }

  @Override
  protected SparkPlan withChild(SparkPlan other) {
    return new DriverReadExec(other);
  }

  @Override
  public Seq<Attribute> output() {
    return child.output();
  }

  @Override
  public Partitioning outputPartitioning() {
    return child.outputPartitioning();
  }
}
