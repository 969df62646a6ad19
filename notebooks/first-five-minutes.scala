// Start spark-shell with the jar and the three settings of the README, then :load this file.

spark.sql("CREATE NAMESPACE IF NOT EXISTS lake.harbour")

Seq(("rope", 4), ("oar", 2), ("tar", 0)).toDF("item", "amount").writeTo("lake.harbour.stock").createOrReplace()

val delivery = Seq(("oar", 6), ("net", 1)).toDF("item", "amount").as("delivery")
(delivery.mergeInto("lake.harbour.stock", $"stock.item" === $"delivery.item")
  .whenMatched().update(Map("amount" -> ($"stock.amount" + $"delivery.amount")))
  .whenNotMatched().insertAll()
  .merge())

spark.sql("DELETE FROM lake.harbour.stock WHERE amount = 0")
println(spark.table("lake.harbour.stock").orderBy("item").collect().mkString("In stock: ", " ", ""))
