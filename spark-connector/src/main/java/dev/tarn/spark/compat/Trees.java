package dev.tarn.spark.compat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import scala.Product;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Catalyst's trees and Scala's sequences, from Java. */
public final class Trees {
  private Trees() {}

  /** A view of a Scala sequence. */
  public static <T> List<T> list(scala.collection.Seq<T> items) {
    return CollectionConverters.asJava(items);
  }

  public static <T> Seq<T> seq(List<T> items) {
    return CollectionConverters.asScala(items).toSeq();
  }

  public static <K, V> scala.collection.immutable.Map<K, V> map(Map<K, V> entries) {
    return scala.collection.immutable.Map.from(CollectionConverters.asScala(entries));
  }

  /** What a column of a projection computes, without the name that it is given. */
  public static Expression unaliased(NamedExpression column) {
    return column instanceof Alias alias ? alias.child() : (Expression) column;
  }

  /** The columns of a projection, as the operators above it know them. */
  public static Seq<Attribute> attributes(Seq<NamedExpression> columns) {
    return seq(list(columns).stream().map(NamedExpression::toAttribute).toList());
  }

  /** Rewrites each node after its children. A rewritten node takes over the old one's tags. */
  public static <T extends TreeNode<T>> T rewriteUp(T node, UnaryOperator<T> rewrite) {
    T rebuilt = node.mapChildren(child -> rewriteUp(child, rewrite));
    T result = rewrite.apply(rebuilt);
    result.copyTagsFrom(rebuilt);
    return result;
  }

  /**
   * A copy of a node with its argument of one class replaced. This needs no constructor, and those
   * of several operators differ between Spark versions.
   */
  public static <T extends TreeNode<T>, A> T withArgument(T node, Class<A> type, A replacement) {
    return node.makeCopy(
        Arrays.stream(arguments(node))
            .map(old -> type.isInstance(old) ? replacement : old)
            .toArray());
  }

  /** What a case class was constructed from, in a new array. */
  public static Object[] arguments(Product value) {
    return IntStream.range(0, value.productArity()).mapToObj(value::productElement).toArray();
  }
}
