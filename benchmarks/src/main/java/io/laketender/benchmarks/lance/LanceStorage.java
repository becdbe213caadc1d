package io.laketender.benchmarks.lance;

import io.laketender.benchmarks.race.Job;
import io.laketender.benchmarks.race.Suite.Read;
import io.laketender.benchmarks.s3.DelayingProxy;
import io.laketender.benchmarks.s3.MinioBucket;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Where the Lance tables lie, and what counts as the cost of reading one there. */
public interface LanceStorage {
  /** The database that a clone's directory holds. */
  String uri(Path directory);

  /** The contenders' storage options. */
  Map<String, String> options();

  /** The storage options for writing inputs and checking outputs. */
  Map<String, String> directOptions();

  List<Read> reads();

  Map<String, Double> traffic();

  default String table(Path directory) {
    return uri(directory) + "/table.lance";
  }

  /** Reads are timed. */
  record Local() implements LanceStorage {
    @Override
    public String uri(Path directory) {
      return directory.toString();
    }

    @Override
    public Map<String, String> options() {
      return Map.of();
    }

    @Override
    public Map<String, String> directOptions() {
      return Map.of();
    }

    @Override
    public List<Read> reads() {
      LanceJudge judge = new LanceJudge(options());
      Job scan = directory -> judge.scan(table(directory));
      Job take = directory -> judge.takeRandomRows(table(directory));
      return List.of(new Read("Scan", scan::time), new Read("Lookup", take::time));
    }

    @Override
    public Map<String, Double> traffic() {
      return Map.of();
    }
  }

  /** The requests of reads are counted. */
  record OnS3(MinioBucket bucket) implements LanceStorage {
    @Override
    public String uri(Path directory) {
      return bucket.uri(directory);
    }

    @Override
    public Map<String, String> options() {
      return bucket.distantOptions();
    }

    @Override
    public Map<String, String> directOptions() {
      return bucket.directOptions();
    }

    @Override
    public List<Read> reads() {
      LanceJudge judge = new LanceJudge(options());
      return List.of(
          counted("Scan", directory -> judge.scan(table(directory))),
          counted("Lookup", directory -> judge.takeRandomRows(table(directory))));
    }

    @Override
    public Map<String, Double> traffic() {
      Map<String, Double> totals = new LinkedHashMap<>();
      totals.put("Requests", (double) bucket.proxy().requests());
      totals.put("MB moved", bucket.proxy().bytes() / 1e6);
      return totals;
    }

    private Read counted(String name, Job read) {
      DelayingProxy proxy = bucket.proxy();
      return new Read(
          name,
          directory -> {
            long before = proxy.requests();
            read.run(directory);
            return (double) (proxy.requests() - before);
          });
    }
  }
}
