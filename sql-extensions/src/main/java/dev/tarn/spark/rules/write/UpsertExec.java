package dev.tarn.spark.rules.write;

import dev.tarn.spark.compat.PlanNode;
import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.write.UpsertWrite;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/**
 * Upserts a micro-batch. Its query stays in the plan, where Spark finds progress and watermarks.
 */
public final class UpsertExec extends PlanNode {
  private static final long serialVersionUID = 1L;

  /** One task picks the newest rows of this many partitions sooner than a shuffle would. */
  private static final int FEW_PARTITIONS = 4;

  /** Where a stream's thread holds the number of the micro-batch that it is running. */
  private static final String BATCH_ID_PROPERTY = "streaming.sql.batchId";

  private final SparkPlan child;
  private final transient UpsertWrite write;

  /** Public, since Spark copies plan nodes by reflection. */
  public UpsertExec(SparkPlan child, UpsertWrite write) {
    this.child = child;
    this.write = write;
  }

  @Override
  public InternalRow[] executeCollect() {
    long epochId = Long.parseLong(sparkContext().getLocalProperty(BATCH_ID_PROPERTY));
    RDD<InternalRow> batch = child.execute();
    Dataset<Row> rows = session().internalCreateDataFrame(batch, child.schema(), false);
    write.upsert(batch.getNumPartitions() <= FEW_PARTITIONS ? rows.coalesce(1) : rows, epochId);
    return new InternalRow[0];
  }

  @Override
  public RDD<InternalRow> doExecute() {
    executeCollect();
    return sparkContext().emptyRDD(ClassTag.apply(InternalRow.class));
  }

  @Override
  public Seq<Attribute> output() {
    return Trees.seq(List.of());
  }

  @Override
  public Seq<SparkPlan> children() {
    return Trees.seq(List.of(child));
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new UpsertExec(children.head(), write);
  }

  @Override
  protected List<Object> arguments() {
    return List.of(child, write);
  }
}
