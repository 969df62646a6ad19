package dev.tarn.spark.rules.stream;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.compat.UnaryPlanNode;
import dev.tarn.spark.write.UpsertWrite;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.WriteToDataSourceV2Exec;
import org.apache.spark.sql.execution.streaming.sources.MicroBatchWrite;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/**
 * Upserts a micro-batch. Its query stays in the plan, where Spark finds progress and watermarks.
 */
public final class UpsertExec extends UnaryPlanNode {
  private static final long serialVersionUID = 1L;

  /** One task picks the newest rows of this many partitions sooner than a shuffle would. */
  private static final int FEW_PARTITIONS = 4;

  /** Where a stream's thread holds the number of the micro-batch that it is running. */
  private static final String BATCH_ID_PROPERTY = "streaming.sql.batchId";

  private final transient UpsertWrite write;

  /** Public, since Spark copies plan nodes by reflection. */
  public UpsertExec(SparkPlan child, UpsertWrite write) {
    super(child);
    this.write = write;
  }

  /** Puts this in the place of Spark's write. */
  static final class Plan extends ColumnarRule {
    @Override
    public Rule<SparkPlan> postColumnarTransitions() {
      return new Rule<>() {
        @Override
        public SparkPlan apply(SparkPlan plan) {
          return plan instanceof WriteToDataSourceV2Exec stream
                  && stream.batchWrite() instanceof MicroBatchWrite batch
                  && batch.writeSupport() instanceof UpsertWrite upsert
              ? new UpsertExec(stream.query(), upsert)
              : plan;
        }
      };
    }
  }

  @Override
  public InternalRow[] executeCollect() {
    long epochId = Long.parseLong(sparkContext().getLocalProperty(BATCH_ID_PROPERTY));
    RDD<InternalRow> batch = child.execute();
    Dataset<Row> rows = session().internalCreateDataFrame(batch, child.schema(), false);
    boolean isSmall = batch.getNumPartitions() <= FEW_PARTITIONS;
    write.asBatch(epochId, new Upsert(write.settings(), isSmall ? rows.coalesce(1) : rows)::run);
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
  protected SparkPlan withChild(SparkPlan other) {
    return new UpsertExec(other, write);
  }

  @Override
  protected List<Object> arguments() {
    return List.of(child, write);
  }
}
