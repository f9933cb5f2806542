package dev.octet.spark;

import dev.octet.Model;
import dev.octet.Session;
import dev.octet.SessionOptions;
import dev.octet.onnx.Onnx;
import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * A model as a broadcast value. Spark gives all tasks of an executor one instance, and so they
 * share one session.
 */
final class SharedModel implements Serializable {
  /** Tasks are the parallelism. With no threads of its own, a session needs no closing either. */
  static final SessionOptions ONE_THREAD = SessionOptions.defaults().withThreads(1);

  private static final long serialVersionUID = 1L;
  private static final AtomicInteger SESSIONS_OPENED = new AtomicInteger();

  private final byte[] file;
  private transient @Nullable Session session;

  private SharedModel(byte[] file) {
    this.file = file;
  }

  static Broadcast<SharedModel> broadcast(SparkSession spark, Model model) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Onnx.write(model, bytes);
    return JavaSparkContext.fromSparkContext(spark.sparkContext())
        .broadcast(new SharedModel(bytes.toByteArray()));
  }

  /** Returns how many sessions this JVM has opened for inference. */
  static int sessionsOpened() {
    return SESSIONS_OPENED.get();
  }

  Model model() {
    return Onnx.read(file);
  }

  synchronized Session session() {
    if (session == null) {
      session = Session.open(model(), ONE_THREAD);
      SESSIONS_OPENED.incrementAndGet();
    }
    return session;
  }
}
