<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder><pattern>%level %logger: %message%n</pattern></encoder>
  </appender>
  <!-- Some tests fail start-up on purpose. -->
  <logger name="org.springframework.context" level="ERROR"/>
  <logger name="org.springframework.boot.web" level="ERROR"/>
  <logger name="org.springframework.boot.diagnostics" level="OFF"/>
  <root level="WARN"><appender-ref ref="console"/></root>
</configuration>
