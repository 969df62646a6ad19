package dev.tarn.spark.rules.write;

import dev.tarn.spark.write.TarnWrite;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.V2CommandExec;
import scala.Function0;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.BoxedUnit;

/** Writes rows that the driver already holds, without a job. */
final class DriverWriteExec extends V2CommandExec {
  private static final long serialVersionUID = 1L;

  private final transient TarnWrite write;
  private final transient List<InternalRow> rows;
  private final transient Function0<BoxedUnit> refreshCache;

  DriverWriteExec(TarnWrite write, List<InternalRow> rows, Function0<BoxedUnit> refreshCache) {
    this.write = write;
    this.rows = rows;
    this.refreshCache = refreshCache;
  }

  @Override
  public Seq<InternalRow> run() {
    write.runOnDriver(rows);
    refreshCache.apply();
    return none();
  }

  @Override
  public String nodeName() {
    return "TarnDriverWrite";
  }

  @Override
  public Seq<Attribute> output() {
    return none();
  }

  @Override
  public Seq<SparkPlan> children() {
    return none();
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return this;
  }

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public Object productElement(int index) {
    return write;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof DriverWriteExec;
  }

  private static <T> Seq<T> none() {
    return CollectionConverters.asScala(List.<T>of()).toList();
  }
}
