package com.example

import java.net.URI
import java.net.http.HttpClient
import java.net.http.HttpRequest
import java.net.http.HttpResponse.BodyHandlers
import java.time.Duration
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withTimeout
import org.assertj.core.api.Assertions.assertThat
import org.awaitility.Awaitility.await
import org.junit.jupiter.api.Test
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource
import org.springframework.beans.factory.annotation.Autowired
import org.springframework.boot.test.context.SpringBootTest
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment.RANDOM_PORT
import org.springframework.boot.test.web.server.LocalServerPort

@SpringBootTest(webEnvironment = RANDOM_PORT, properties = ["server.address=127.0.0.1"])
class ShopTest(@param:LocalServerPort val port: Int, @param:Autowired val orders: Orders) {
    private val client = HttpClient.newHttpClient()

    @ParameterizedTest
    @ValueSource(
        strings = [
            "suspend", "defaults", "repeated", "value/a", "internal", "generic/1", "inherited", "interface",
            "interface-suspend", "rest/generic/1", "rest/defaults", "rest/interface",
        ],
    )
    fun `each request is charged once`(path: String) {
        assertThat(List(3) { send(path).join() }).containsExactly(200, 200, 429)
    }

    @Test
    fun `a permit is held while the function is suspended`() {
        val first = send("export")
        runBlocking { withTimeout(60_000) { orders.exporting.await() } }
        assertThat(send("export").join()).isEqualTo(429)

        orders.exported.complete("done")

        assertThat(first.join()).isEqualTo(200)
        await().atMost(Duration.ofMinutes(1)).until { send("export").join() == 200 }
    }

    private fun send(path: String) =
        client.sendAsync(HttpRequest.newBuilder(URI("http://127.0.0.1:$port/$path")).build(), BodyHandlers.discarding())
            .thenApply { it.statusCode() }
}
